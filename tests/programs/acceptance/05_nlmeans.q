% Non-local means denoising with a 7x7 search window, 5x5 patches and mirrored borders.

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

function y = nlmeans(x : mat, search : int = 3, half : int = 2, strength : scalar = 12)
    scale = 1 / (strength^2 * (2 * half + 1)^2)

    function d = __device__ patch_distance(im : mat'mirror, p : ivec2, q : ivec2, r : int)
        d = 0.0
        for u = -r..r
            for v = -r..r
                d += (im[p + [u, v]] - im[q + [u, v]])^2
            end
        end
    end

    function [] = __kernel__ denoise(dst : mat, src : mat'mirror, pos : ivec2)
        total = 0.0
        weights = 0.0
        for dy = -search..search
            for dx = -search..search
                q = pos + [dy, dx]
                weight = exp(-scale * patch_distance(src, pos, q, half))
                total += weight * src[q]
                weights += weight
            end
        end
        dst[pos] = total / weights
    end

    y = uninit(size(x))
    parallel_do(size(y), y, x, denoise)
end

function db = psnr(a, b)
    db = 10 * log10(255^2 / mean((a - b).^2))
end

noisy = test_image(38, 53)
clean = nlmeans(noisy)
change = psnr(clean, noisy)
check("probe(clean)", probe(clean), -286.232595, 0.2)
check("mean(clean)", mean(clean), 149.400188, 0.005)
check("change", change, 32.1612839, 0.001)
check("clean[0,0]", clean[0,0], 120.352376, 0.005)
check("clean[0,52]", clean[0,52], 184.099577, 0.005)
check("clean[37,0]", clean[37,0], 207.735933, 0.005)
check("clean[37,52]", clean[37,52], 207.441064, 0.005)
check("clean[12,15]", clean[12,15], 152.175776, 0.005)

print "ok"  % expect: ok
