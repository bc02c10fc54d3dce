% Positions beyond the grid neither run nor hold up a barrier in the last block.
function [] = __kernel__ block_sum(totals : vec, v : vec, pos : ivec2, blkpos : ivec2, blkidx : ivec2)
    part = shared_zeros(256)
    me = blkpos[1]
    part[me] = v[pos[1]] + 1
    syncthreads
    for level = 7..-1..0
        stride = shl(1, level)
        if me < stride
            part[me] = part[me] + part[me + stride]
        endif
        syncthreads
    end
    if me == 0
        totals[blkidx[1]] = part[0]
    endif
end

n = 100003
sums = zeros(391)
parallel_do([[1, n], [1, 256]], sums, ones(n), block_sum)
assert(all(sums[0..389] == 512))
assert(sums[390] == 326)
print "ok"  % expect: ok
