% A kernel may choose a device function position by position.
% stats: launches == 3
function y = __device__ halve(x)
    y = x / 2
end

function y = __device__ negate(x)
    y = -x
end

function [] = __kernel__ alternate(v : vec, pos : int)
    f = mod(pos, 2) == 0 ? halve : negate
    v[pos] = f(v[pos])
end

function y = __device__ twice(f : [__device__ scalar -> scalar], x)
    y = f(f(x))
end

function [] = __kernel__ three_ways(v : vec, table : vec, pos : int)
    match mod(pos, 3) with
    | 0 -> f = x -> x + pos
    | 1 -> f = x -> table[x]
    | _ -> f = abs
    end
    v[pos] = twice(f, v[pos])
end

function [] = __kernel__ take_turns(v : vec, pos : int)
    [f, g] = [halve, negate]
    for k = 1..pos
        v[pos] = f(v[pos])
        [f, g] = [g, f]
    end
end

v = float(1..10)
parallel_do(10, v, alternate)
print v    % expect: [0.5, -2, 1.5, -4, 2.5, -6, 3.5, -8, 4.5, -10]
v = [1.0, 0, -3, 1, 1, -6, 1, 2, 9, 1]
parallel_do(10, v, [1.0, 2, 7, 0, 0], three_ways)
print v    % expect: [1, 2, 3, 7, 7, 6, 13, 0, 9, 19]
v = 64 * ones(10)
parallel_do(10, v, take_turns)
print v    % expect: [64, 32, -32, -16, 16, 8, -8, -4, 4, 2]
