% Histograms by atomic updates, kernel outputs, and histogram equalisation of a byte image.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

function [] = __kernel__ count_levels(hist : vec[int], im : mat[uint8], pos : ivec2)
    hist[im[pos]] += 1
end

% Joint histogram of each pixel and its right-hand neighbour, in 8x8 bins.
function [] = __kernel__ count_pairs(joint : mat, im : mat[uint8], pos : ivec2)
    joint[int(im[pos] / 32), int(im[pos + [0, 1]] / 32)] += 1
end

function [bright : int, mass : scalar] = __kernel__ above(im : mat[uint8], level : int, pos : ivec2)
    if im[pos] > level
        bright += 1
        mass += im[pos]
    endif
end

function [] = __kernel__ apply_table(dst : mat, im : mat[uint8], table : vec, pos : ivec2)
    dst[pos] = table[im[pos]]
end

[h, w] = [150, 211]
im = mat[uint8](h, w)
for i = 0..h-1
    for j = 0..w-1
        im[i,j] = min(255, mod(i * i + 3 * j + i * j, 97) + i + int(j / 8))
    end
end

hist = vec[int](256)
parallel_do(size(im), hist, im, count_levels)
assert(sum(hist) == h * w)
check("hist[0]", hist[0], 1, 0)
check("hist[100]", hist[100], 200, 0)
check("hist[254]", hist[254], 8, 0)
check("hist[255]", hist[255], 78, 0)
check("probe(hist)", probe(hist), 93.56, 0.05)

% A plain loop must count the same, however it is run.
by_loop = zeros(256)
for i = 0..h-1
    for j = 0..w-1
        by_loop[im[i,j]] += 1
    end
end
assert(all(by_loop == hist))

joint = zeros(8, 8)
parallel_do([h, w - 1], joint, im, count_pairs)
assert(sum(joint) == h * (w - 1))
check("joint[2,3]", joint[2,3], 2127, 0)
check("joint[3,2]", joint[3,2], 1478, 0)
check("joint[7,7]", joint[7,7], 1, 0)
check("probe(joint)", probe(joint), 1664.16, 0.2)

[bright, mass] = parallel_do(size(im), im, 180, above)
check("bright", bright, 6648, 0)
check("mass", mass, 1377948, 0)

table = 255 * cumsum(float(hist)) / (h * w)
equalised = zeros(h, w)
parallel_do(size(im), equalised, im, table, apply_table)
check("probe(equalised)", probe(equalised), 1763.53617, 1)
check("equalised[3,200]", equalised[3,200], 33.9194313, 0.005)
check("equalised[149,7]", equalised[149,7], 248.038863, 0.005)

print "ok"  % expect: ok
