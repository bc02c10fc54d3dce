% The parameters that a launch fills in, for each way in which their rank and the grid's can differ.
function [] = __kernel__ number(m : mat, pos : ivec2)
    m[pos] += 10 * pos[0] + pos[1]
end
m = zeros(2, 3)
parallel_do(size(m), m, number)
assert(m == [[0, 1, 2], [10, 11, 12]])

% The whole of a larger grid runs, and a smaller one is padded with zeros.
m[:, :] = 0
parallel_do([2, 3, 4], m, number)
assert(m == 4 * [[0, 1, 2], [10, 11, 12]])
m[:, :] = 0
parallel_do(2, m, number)
assert(m == [[0, 0, 0], [10, 0, 0]])

function [] = __kernel__ count(v : vec, pos : int)
    v[pos] += 1
end
v = zeros(4)
parallel_do(size(v), v, count)
parallel_do([2, 5], v, count)
parallel_do(2.9, v, count)
parallel_do(-3, v, count)
parallel_do([4, 0], v, count)
print v    % expect: [7, 7, 1, 1]

function [] = __kernel__ halves(m : mat, pos : vec2)
    pos += 0.5
    m[pos] = sum(pos)
end
parallel_do(size(m), m, halves)
assert(m == [[1, 2, 3], [2, 3, 4]])

c = zeros(2, 2, 2, 3)
parallel_do(size(c), __kernel__ (pos) -> c[pos] = dotprod(pos, [12, 6, 3, 1]))
assert(reshape(c, 24) == (0..23))
parallel_do(4, __kernel__ (pos) -> v[pos] = pos * pos)
print v    % expect: [0, 1, 4, 9]

function [] = __kernel__ describe(out : cube, blkcnt : ivec2, blkidx : ivec2, pos : ivec2, _
                                  blkdim : ivec2, blkpos : ivec2, warpsize : int)
    assert(pos == blkidx .* blkdim + blkpos)
    out[pos[0], pos[1], :] = [blkidx[0], blkidx[1], blkpos[0], blkpos[1], blkcnt[0], blkcnt[1], warpsize]
end
out = zeros(5, 7, 7)
parallel_do([[5, 7], [2, 3]], out, describe)
print out[3, 6, :]    % expect: [1, 2, 1, 0, 3, 3, 32]
parallel_do([5, 7], out, describe)
print out[3, 6, :]    % expect: [0, 0, 3, 6, 1, 1, 32]

function [] = __kernel__ padded(v : vec, blkdim : ivec3, blkcnt : ivec3)
    v[:] = [blkdim[0], blkdim[2], blkcnt[0], blkcnt[2]]
end
parallel_do([[6], [4]], v, padded)
print v    % expect: [4, 1, 2, 1]

print max_block_size([8, 8]), max_block_size(count, [64, 64])    % expect: [8, 8][16, 64]
print max_block_size([1, 1031]), max_block_size([600, 600, 3])   % expect: [1, 1][5, 200, 1]
