% Nested parallelism: a loop over 16x16 blocks whose body is itself an array expression.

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

x = test_image(64, 112)
y = zeros(size(x))
edge = 16
[height, width] = size(x)
for r0 = 0..edge..height-1
    for c0 = 0..edge..width-1
        patch = x[r0..r0+edge-1, c0..c0+edge-1]
        y[r0..r0+edge-1, c0..c0+edge-1] = edge + sin(patch)
    end
end
assert(max(abs(y - (sin(x) + edge))) < 1e-5, "blocks differ from the whole")
check("probe(y)", probe(y), -47.4174645, 0.05)
check("y[0,0]", y[0,0], 16.4660542, 0.0005)
check("y[15,16]", y[15,16], 16.7617312, 0.0005)
check("y[63,111]", y[63,111], 15.1521892, 0.0005)

% However the loop ran, its variables hold what the last serial iteration left.
assert(r0 == 48 && c0 == 96)
assert(all(patch == x[48..63, 96..111]))

% Here the blocks matter: each is flipped and loses its mean, and those at the edge are smaller.
function [flat, means] = remove_block_means(im, side)
    [h, w] = size(im)
    flat = zeros(h, w)
    means = zeros(ceil(h / side), ceil(w / side))
    for top = 0..side..h-1
        for left = 0..side..w-1
            bottom = min(top + side, h) - 1
            right = min(left + side, w) - 1
            tile = im[top..bottom, right..-1..left]
            mu = mean(tile)
            flat[top..bottom, left..right] = tile - mu
            means[int(top / side), int(left / side)] = mu
        end
    end
end

[flat, means] = remove_block_means(x[0..57, 0..100], edge)
assert(all(size(means) == [4, 7]))
check("probe(means)", probe(means), -224.45535, 0.02)
check("means[3,6]", means[3,6], 122.444418, 0.005)
check("probe(flat)", probe(flat), 6.56149486, 0.1)
check("flat[0,0]", flat[0,0], -26.4639036, 0.001)
check("flat[16,15]", flat[16,15], -18.6575852, 0.0005)
check("flat[57,100]", flat[57,100], 27.8363975, 0.001)

print "ok"  % expect: ok
