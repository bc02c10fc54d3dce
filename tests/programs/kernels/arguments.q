% Arguments are converted once; kernels have defaults, overloads, captures and function arguments.
% stats: launches == 11
function [] = __kernel__ scale(v : vec, gain : int = 2, offset = gain + 0.5, pos : int)
    v[pos] = gain * v[pos] + offset
end
v = [1, 2]
parallel_do(2, v, scale)
print v    % expect: [4.5, 6.5]
parallel_do(2, v, 3.9, 0, scale)
print v    % expect: [13.5, 19.5]

function [] = __kernel__ mark(out : vec, x : int, pos : int)
    out[pos] = 1
end
function [] = __kernel__ mark(out : vec, x : vec, pos : int)
    out[pos] = 2
end
parallel_do(2, v, [0.5, 0.5], mark)
parallel_do(1, v, 7, mark)
print v    % expect: [1, 2]

% Assigning to a parameter changes one thread's copy.
function [] = __kernel__ drift(out : vec, n : int, step : vec2, pos : int)
    n += pos
    step[0] += n
    out[pos] = step[0]
end
out = zeros(3)
step = [100.0, 0.0]
parallel_do(3, out, 10, step, drift)
print out, step    % expect: [110, 111, 112][100, 0]

function out = mapped(f, source : vec'clamped, shift)
    out = zeros(numel(source))
    function [] = __kernel__ apply(pos : int)
        out[pos] = f(source[pos + shift])
    end
    parallel_do(numel(out), apply)
end
function y = cubed(x)
    y = x * x * x
end
bias = 100
print mapped(__device__ (x) -> -x, [1, 2, 3], 1)    % expect: [-2, -3, -3]
print mapped(x -> x + bias, [1, 2, 3], -1)          % expect: [101, 101, 102]
print mapped(cubed, [1, 2, 3], 0)                   % expect: [1, 8, 27]
print mapped(sqrt, [1, 4, 9], 0)                    % expect: [1, 2, 3]

% Without a mode, reads outside give 0 and stores are dropped, also in a device function.
function r = __device__ beyond(v : vec, k : int)
    v[k] = 7
    r = v[k]
end
parallel_do(3, __kernel__ (pos : int) -> out[pos] = beyond(step, 2 + pos) + step[-1])
print out, beyond(step, 5), step    % expect: [0, 0, 0]0[100, 0]

function [lo, hi] = __device__ ordered(a, b, gap = 0)
    lo = min(a, b) - gap
    hi = max(a, b) + gap
end
function [] = __kernel__ spread(out : vec, pos : int)
    [lo, hi] = ordered(pos, 1, gap:=0.5)
    out[pos] = 10 * hi + lo
end
parallel_do(3, out, spread)
print out    % expect: [14.5, 15.5, 25.5]
