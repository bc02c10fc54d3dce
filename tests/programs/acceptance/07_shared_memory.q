% Shared memory: a tiled 3x3 filter with a halo, and a tree sum with barriers inside a loop.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

% Smooth shading, a slanted edge and fine texture.
function im = test_image(h, w)
    im = zeros(h, w)
    for i = 0..h-1
        for j = 0..w-1
            shading = 90 + 50 * sin(0.21 * i + 0.4) * cos(0.13 * j)
            im[i,j] = shading + 60 * (2 * i + j > h) + mod(7*i*i + 13*j*j + 5*i*j, 23)
        end
    end
end

function [] = __kernel__ tiled_filter(dst : mat, src : mat'clamped, taps : mat, pos : ivec2, blkpos : ivec2, blkdim : ivec2)
    assert(blkdim[0] <= 16 && blkdim[1] <= 16)
    tile = shared(blkdim[0] + 2, blkdim[1] + 2)
    origin = pos - blkpos - [1, 1]
    for i = blkpos[0]..blkdim[0]..blkdim[0]+1
        for j = blkpos[1]..blkdim[1]..blkdim[1]+1
            tile[i,j] = src[origin + [i, j]]
        end
    end
    syncthreads
    acc = 0.0
    for u = 0..2
        for v = 0..2
            acc += taps[u,v] * tile[blkpos + [u, v]]
        end
    end
    dst[pos] = acc
end

% The grid is rounded up to whole blocks; reads past the end of v give zero.
function [] = __kernel__ tree_sum(partial : vec, v : vec'safe, pos : int, blkpos : int, blkdim : int, blkidx : int)
    assert(blkdim <= 256)
    scratch = shared(blkdim)
    scratch[blkpos] = v[pos]
    syncthreads
    stride = int(blkdim / 2)
    while stride > 0
        if blkpos < stride
            scratch[blkpos] = scratch[blkpos] + scratch[blkpos + stride]
        endif
        syncthreads
        stride = int(stride / 2)
    end
    if blkpos == 0
        partial[blkidx] = scratch[0]
    endif
end

function partial = block_sums(v : vec, threads : int)
    blocks = int(ceil(numel(v) / threads))
    partial = zeros(blocks)
    parallel_do([[blocks * threads], [threads]], partial, v, tree_sum)
end

x = test_image(56, 80)
taps = [[1, 2, 0], [-3, 8, 1], [4, -1, 4]] / 16
y = zeros(size(x))
parallel_do([size(x), [8, 16]], y, x, taps, tiled_filter)
check("probe(y)", probe(y), 144.063073, 0.5)
check("y[0,0]", y[0,0], 116.038174, 0.005)
check("y[7,15]", y[7,15], 88.1486117, 0.005)
check("y[8,16]", y[8,16], 71.7994551, 0.005)
check("y[55,79]", y[55,79], 185.783887, 0.005)

% Whole numbers, so every order of summation is exact.
samples = float(mod(17 * (0..4999), 103))
partial = block_sums(samples, 128)
total = block_sums(partial, 64)
assert(numel(partial) == 40 && numel(total) == 1)
check("partial[0]", partial[0], 6645, 0)
check("partial[17]", partial[17], 6608, 0)
check("partial[39]", partial[39], 412, 0)
check("probe(partial)", probe(partial), 1784.34, 1)
check("total[0]", total[0], 255149, 0)

print "ok"  % expect: ok
