% Gaussian blur of a grey or colour PNG, with or without transparency.
%
%   qso examples/blur.q [INPUT.png [OUTPUT.png [SIGMA]]]

import "system.q"

% The access mode mirrors the image at its edges, so the kernel has no border case.
function [] = __kernel__ filter_axis(dst : cube, src : cube'symmetric, taps : vec, along : ivec3, pos : ivec3)
    radius = int(numel(taps) / 2)
    total = 0.0
    for k = -radius..radius
        total += taps[k + radius] * src[pos + k * along]
    end
    dst[pos] = total
end

% A Gaussian is separable: one pass along the rows, then one down the columns.
function result = gaussian_blur(image : cube, sigma : scalar)
    radius = int(ceil(3 * sigma))
    taps = exp(-0.5 * ((-radius..radius) / sigma).^2)
    taps = taps / sum(taps)

    across = uninit(size(image))
    result = uninit(size(image))
    parallel_do(size(image, 0..2), across, image, taps, [0, 1, 0], filter_axis)
    parallel_do(size(image, 0..2), result, across, taps, [1, 0, 0], filter_axis)
end

% Colours are weighted by their opacity, so that those of hidden pixels do not bleed into view.
function result = blur_transparent(image : cube, sigma : scalar)
    last = size(image, 2) - 1
    opacity = gaussian_blur(image[:, :, last], sigma)
    result = uninit(size(image))
    result[:, :, last] = opacity
    for c = 0..last-1
        weighted = gaussian_blur(image[:, :, c] .* image[:, :, last], sigma)
        result[:, :, c] = weighted ./ max(opacity, 1e-6)
    end
end

function [] = main(input = "chelsea.png", output = "blur.png", sigma : scalar = 3)
    assert(sigma > 0, "sigma must be positive")
    image = imread(input)
    has_alpha = mod(size(image, 2), 2) == 0
    imwrite(output, has_alpha ? blur_transparent(image, sigma) : gaussian_blur(image, sigma))
    printf("wrote %s, %d by %d", output, size(image, 1), size(image, 0))
end
