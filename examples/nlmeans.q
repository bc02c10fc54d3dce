% Denoises a grey or colour PNG by non-local means: each pixel becomes an average of the pixels
% nearby, weighted by how alike their surroundings are. Transparency is kept as it is.
%
%   qso examples/nlmeans.q [INPUT.png [OUTPUT.png [SIGMA]]]
%
% SIGMA is the deviation of the noise, in levels of 255; without it, it is estimated. With no
% input, the program adds noise to a photograph, and writes it beside the denoised one.

import "system.q"

function result = denoise_plane(plane : mat, sigma : scalar, search : int = 5, half : int = 2)
    area = (2 * half + 1)^2
    noise_floor = 2 * sigma^2    % The mean squared difference between two views of one patch.
    falloff = 1 / (0.6 * sigma)^2

    function d = __device__ patch_distance(image : mat'symmetric, p : ivec2, q : ivec2)
        d = 0.0
        for u = -half..half
            for v = -half..half
                d += (image[p + [u, v]] - image[q + [u, v]])^2
            end
        end
        d /= area
    end

    function [] = __kernel__ average(dst : mat, src : mat'symmetric, pos : ivec2)
        total = 0.0
        weights = 0.0
        for dy = -search..search
            for dx = -search..search
                q = pos + [dy, dx]
                weight = exp(-falloff * max(patch_distance(src, pos, q) - noise_floor, 0.0))
                total += weight * src[q]
                weights += weight
            end
        end
        dst[pos] = total / weights
    end

    result = uninit(size(plane))
    parallel_do(size(plane), result, plane, average)
end

% A second difference on each axis cancels shading, and multiplies white noise by 6.
function [total : scalar] = __kernel__ roughness(image : mat'symmetric, pos : ivec2)
    response = 0.0
    for u = -1..1
        for v = -1..1
            response += (1 - 3 * (u == 0)) * (1 - 3 * (v == 0)) * image[pos + [u, v]]
        end
    end
    total += abs(response)
end

function sigma = estimate_noise(plane : mat)
    mean_response = parallel_do(size(plane), plane, roughness) / numel(plane)
    sigma = max(sqrt(pi / 2) * mean_response / 6, 0.01)
end

function result = denoise(image : cube, sigma : scalar)
    result = copy(image)
    colours = size(image, 2) >= 3 ? 3 : 1
    for c = 0..colours-1
        plane = image[:, :, c]
        result[:, :, c] = denoise_plane(plane, sigma > 0 ? sigma : estimate_noise(plane))
    end
end

function db = psnr(image, reference)
    db = 10 * log10(255^2 / mean((image - reference).^2))
end

function pair = demonstrate()
    rng_seed(1)
    clean = imread("chelsea.png")
    noisy = clean + 20 * randn(size(clean))
    restored = denoise(noisy, 0)
    printf("PSNR: %.1f dB with noise, %.1f dB denoised", psnr(noisy, clean), psnr(restored, clean))

    [height, width] = size(clean, 0..1)
    pair = uninit(height, 2 * width, 3)
    pair[:, 0..width-1, :] = noisy
    pair[:, width..2*width-1, :] = restored
end

function [] = main(input = "", output = "nlmeans.png", sigma : scalar = 0)
    result = input == "" ? demonstrate() : denoise(imread(input), sigma)
    imwrite(output, result)
    printf("wrote %s, %d by %d", output, size(result, 1), size(result, 0))
end
