% Empty arrays keep their shape, sum to zero and launch no positions.
function [] = __kernel__ touch_line(calls : vec, pos : int)
    calls[0] += 1
end

function [] = __kernel__ touch_plane(calls : vec, pos : ivec2)
    calls[0] += 1
end

v = zeros(0)
assert(numel(2 * v + 1) == 0)
assert(sum(2 * v + 1) == 0)

m = zeros(0, 3)
assert(all(size(sqrt(m) + 1) == [0, 3]))
assert(all(size(transpose(m)) == [3, 0]))
assert(sum(m + 1) == 0)

tall = zeros(100003, 0)
assert(all(size(tall .* tall + 1) == [100003, 0]))

seen = zeros(1)
parallel_do(numel(v), seen, touch_line)
parallel_do(size(m), seen, touch_plane)
parallel_do(size(tall), seen, touch_plane)
assert(seen[0] == 0)
parallel_do(100003, seen, touch_line)
assert(seen[0] == 100003)
print "ok"  % expect: ok
