% A barrier inside a while loop holds on every device, and locals survive it.
function [] = __kernel__ block_sum(totals : vec, v : vec, pos : ivec2, blkpos : ivec2, blkidx : ivec2)
    part = shared(256)
    me = blkpos[1]
    part[me] = v[pos[1]]
    syncthreads
    stride = 128
    while stride > 0
        if me < stride
            part[me] = part[me] + part[me + stride]
        endif
        syncthreads
        stride = int(stride / 2)
    end
    if me == 0
        totals[blkidx[1]] = part[0]
    endif
end

blocks = 401
n = 256 * blocks
x = zeros(n)
for i = 0..n-1
    x[i] = 1 + mod(i, 256) + floor(i / 256)
end
sums = zeros(blocks)
parallel_do([[1, n], [1, 256]], sums, x, block_sum)
assert(sums[0] == 32896)
assert(all(sums == 32896 + 256 * (0..blocks-1)))
print "ok"  % expect: ok
