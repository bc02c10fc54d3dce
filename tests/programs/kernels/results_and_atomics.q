% Results are cells that all threads share, and updates of array elements are atomic.
function [hits : int, mass : scalar, peak : int] = __kernel__ survey(v : vec, pos : int)
    if v[pos] > 0
        hits += 1
        mass += v[pos]
        peak ^^= int(v[pos])
    endif
end
v = float(mod(0..9999, 10)) - 4
[hits, mass, peak] = parallel_do(numel(v), v, survey)
print hits, " ", mass, " ", peak, " ", type(hits)    % expect: 5000 15000 5 int
[hits, mass] = parallel_do(0, v, survey)
print hits, mass    % expect: 00

function [where : int] = __kernel__ locate(v : vec, wanted : scalar, pos : int)
    if v[pos] == wanted
        where = pos
    endif
end
print parallel_do(10, v, 3, locate)    % expect: 7

function [total : vec2] = __kernel__ centre(pos : ivec2)
    total += pos
end
print parallel_do([3, 5], centre)    % expect: [15, 30]

function [n : int] = __kernel__ around_barrier(pos : int)
    n += 1
    syncthreads
    n += 10
end
print parallel_do([[100], [16]], around_barrier)    % expect: 1100

function [] = __kernel__ collide(real : vec, whole : vec[int], bytes : vec[uint8], z : cvec, pos : int)
    real[0] += 1
    real[1] -= 0.5
    real[2] ^^= pos
    real[3] __= -pos
    whole[0] |= shl(1, mod(pos, 8))
    whole[1] ~= pos
    whole[2] &= not(shl(1, mod(pos, 4)))
    bytes[0] += 1
    z[0] += 1 - 2i
end
real = zeros(4)
whole = int([0, 0, 255])
bytes = vec[uint8](1)
z = cvec(1)
parallel_do(5001, real, whole, bytes, z, collide)
print real, whole, bytes    % expect: [5001, -2500.5, 5000, -5000][255, 5000, 240][255]
assert(z[0] == 5001 - 10002i)

function [] = __kernel__ claim(slots : vec[int], state : vec[int], pos : int)
    slots[atomic_add(state, 0, 1)] = pos
    if atomic_cas(state, 1, 0, 1) == 0
        state[2] += 1
    endif
    state[4] += atomic_exchange(state, 3, 1)
end
slots = vec[int](3000)
state = vec[int](5)
parallel_do(3000, slots, state, claim)
print state, " ", sum(slots)    % expect: [3000, 1, 1, 1, 2999] 4498500

% Random draws depend on their keys alone.
rng_seed(3)
draws = zeros(50)
parallel_do(50, __kernel__ (pos : int) -> draws[pos] = rand_at(pos, 9))
assert(draws[17] == rand_at(17, 9) && draws[17] != draws[18])
