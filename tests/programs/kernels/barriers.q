% Shared memory and barriers: in loops, in device functions, and with threads that are absent.
function [] = __kernel__ reverse_blocks(v : vec, pos : int, blkpos : int, blkdim : int)
    tile = shared_zeros(blkdim)
    other = shared(blkdim)
    tile[blkpos] = v[pos]
    other[blkpos] = -1
    syncthreads
    v[pos] = tile[blkdim - 1 - blkpos]
end
v = float(1..10)
parallel_do([[10], [4]], v, reverse_blocks)
print v    % expect: [4, 3, 2, 1, 8, 7, 6, 5, 0, 0]

function total = __device__ block_total(x : scalar, me : int, threads : int)
    part = shared_zeros(threads)
    part[me] = x
    syncthreads
    stride = 1
    while stride < threads
        lower = part[me - stride]
        syncthreads
        part[me] = part[me] + lower
        syncthreads
        stride *= 2
    end
    total = part[me]
end
function [] = __kernel__ scan(v : vec, pos : int, blkpos : int, blkdim : int)
    v[pos] = block_total(v[pos], blkpos, blkdim)
end
v = ones(11)
parallel_do([[11], [8]], v, scan)
print v    % expect: [1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3]
v = ones(1024)
parallel_do(1024, v, scan)
assert(v == (1..1024))

% Threads that return early hold nobody up, even the first of a block.
function [] = __kernel__ odd_ones(m : mat, pos : ivec2, blkpos : ivec2)
    if mod(pos[0] + pos[1], 2) == 0
        return
    endif
    members = shared_zeros(1)
    members[0] += 1
    syncthreads
    m[pos] += members[0]
end
m = zeros(3, 5)
parallel_do([[3, 5], [2, 3]], m, odd_ones)
assert(m == [[0, 3, 0, 2, 0], [3, 0, 3, 0, 2], [0, 1, 0, 1, 0]])

% Each position runs once, whichever is the first to need its block.
function [] = __kernel__ late_start(m : mat, pos : ivec2)
    m[pos] += 1
    if pos[0] * 7 + pos[1] < 11
        return
    endif
    syncthreads
    m[pos] += 1
end
m = zeros(5, 7)
parallel_do([[5, 7], [3, 3]], m, late_start)
assert(reshape(m, 35) == 1 + ((0..34) >= 11))

function [] = __kernel__ transpose_tiles(dst : mat, src : mat, pos : ivec2, blkpos : ivec2, blkdim : ivec2)
    tile = shared(blkdim)
    tile[blkpos] = src[pos]
    kept = [src[pos], 1000]
    syncthreads
    dst[pos] = tile[blkpos[1], blkpos[0]] + kept[1] * kept[0]
end
src = reshape(float(0..7), [2, 4])
dst = zeros(2, 4)
parallel_do([[2, 4], [2, 2]], dst, src, transpose_tiles)
assert(dst == 1000 * src + [[0, 4, 2, 6], [1, 5, 3, 7]])

% A barrier also orders stores to ordinary arrays, and needs no explicit block.
function [] = __kernel__ rotate(v : vec'circular, pos : int)
    for step = 1..3
        next = v[pos + 1]
        syncthreads
        v[pos] = next
        syncthreads
    end
end
v = float(0..4)
parallel_do(5, v, rotate)
print v    % expect: [3, 4, 0, 1, 2]
serial_do(5, v, rotate)
print v    % expect: [1, 2, 3, 4, 0]
