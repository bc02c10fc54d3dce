% Atomic functions return the old value and follow the array's access mode.
m = mat[int](2, 2)
print atomic_add(m, 0, 1, 5), atomic_add(m, [0, 1], 2), atomic_exchange(m, 0, 1, 3)   % expect: 057
print atomic_cas(m, 0, 1, 9, 4), atomic_cas(m, [0, 1], 3, 8), m                       % expect: 33[[0, 8], [0, 0]]

ring : vec'circular = zeros(3)
atomic_exchange(ring, -1, 2.5)
atomic_add(ring, 3, 1)
atomic_cas(ring, 4, 0, 6)
print ring                                   % expect: [1, 6, 2.5]

function [] = __kernel__ claim(next : vec[int], slots : vec[int], owner : vec[int], pos : int)
    slots[atomic_add(next, 0, 1)] += 1
    if atomic_cas(owner, 0, 0, pos + 1) == 0
        next[1] += 1
    endif
    next[1] += atomic_exchange(owner, 5, 1)
end

next = vec[int](2)
slots = vec[int](5003)
parallel_do(5003, next, slots, vec[int](1), claim)
print next, all(slots == 1)                  % expect: [5003, 1]1

print max_block_size([8, 8]), max_block_size(claim, 4096)   % expect: [8, 8]1024
block = opt_block_size([600, 900])
assert(prod(block) <= 1024 && all(mod([600, 900], block) == 0))
