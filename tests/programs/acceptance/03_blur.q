% Separable blur of an RGB image under each access mode, with uneven taps so that direction matters.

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

function [] = __kernel__ filter_axis(dst : cube, src : cube, taps : vec, along : ivec3, fetch, pos : ivec3)
    radius = int(numel(taps) / 2)
    acc = 0.0
    for k = -radius..radius
        acc += taps[k + radius] * fetch(src, pos + k * along)
    end
    dst[pos] = acc
end

function y = blur(x : cube, taps : vec, border : string)
    match border with
    | "circular" ->
        fetch = __device__ (a : cube'circular, p : ivec3) -> a[p]
    | "mirror" ->
        fetch = __device__ (a : cube'mirror, p : ivec3) -> a[p]
    | "clamped" ->
        fetch = __device__ (a : cube'clamped, p : ivec3) -> a[p]
    | "reflect" ->
        fetch = __device__ (a : cube'reflect, p : ivec3) -> a[p]
    | "symmetric" ->
        fetch = __device__ (a : cube'symmetric, p : ivec3) -> a[p]
    | _ ->
        fetch = __device__ (a : cube'safe, p : ivec3) -> a[p]
    end
    across = uninit(size(x))
    y = uninit(size(x))
    parallel_do(size(x), across, x, taps, [0, 1, 0], fetch, filter_axis)
    parallel_do(size(x), y, across, taps, [1, 0, 0], fetch, filter_axis)
end

% The same filter, a whole pixel at a time.
function [] = __kernel__ filter_pixels(dst : cube, src : cube'mirror, taps : vec, along : ivec2, pos : ivec2)
    acc = [0.0, 0.0, 0.0]
    for k = -3..3
        p = pos + k * along
        acc += taps[k + 3] * src[p[0], p[1], 0..2]
    end
    dst[pos[0], pos[1], 0..2] = acc
end

% And in host code, where the mode applies to slices.
function y = blur_slices(x : cube'clamped, taps : vec)
    [h, w] = size(x, 0..1)
    across : cube'clamped = zeros(size(x))
    for k = -3..3
        across[:,:,:] = across + taps[k + 3] * x[:, k..w-1+k, :]
    end
    y = zeros(size(x))
    for k = -3..3
        y += taps[k + 3] * across[k..h-1+k, :, :]
    end
end

[h, w] = [45, 70]
gray = test_image(h, w)
rgb = zeros(h, w, 3)
rgb[:,:,0] = gray
rgb[:,:,1] = 255 - gray
rgb[:,:,2] = 0.5 * gray[h-1..-1..0, :]
taps = [1, 3, 7, 10, 6, 4, 1] / 32

zeroed = blur(rgb, taps, "safe")
wrapped = blur(rgb, taps, "circular")
mirrored = blur(rgb, taps, "mirror")
edged = blur(rgb, taps, "clamped")
reflected = blur(rgb, taps, "reflect")
doubled = blur(rgb, taps, "symmetric")
check("probe(zeroed)", probe(zeroed), 103.635325, 0.5)
check("zeroed[0,0,0]", zeroed[0,0,0], 52.3480203, 0.005)
check("zeroed[44,69,2]", zeroed[44,69,2], 29.1657331, 0.005)
check("probe(wrapped)", probe(wrapped), 52.1022249, 0.5)
check("wrapped[0,0,0]", wrapped[0,0,0], 136.8337, 0.005)
check("wrapped[44,69,2]", wrapped[44,69,2], 70.7257616, 0.005)
check("probe(mirrored)", probe(mirrored), -6.55384682, 0.5)
check("mirrored[0,0,0]", mirrored[0,0,0], 123.718344, 0.005)
check("mirrored[44,69,2]", mirrored[44,69,2], 67.8099118, 0.005)
check("probe(edged)", probe(edged), 85.2489796, 0.5)
check("edged[0,0,0]", edged[0,0,0], 118.161829, 0.005)
check("edged[44,69,2]", edged[44,69,2], 67.3644379, 0.005)
check("probe(reflected)", probe(reflected), -45.9288801, 0.5)
check("reflected[0,0,0]", reflected[0,0,0], 123.718344, 0.005)
check("reflected[44,69,2]", reflected[44,69,2], 67.716686, 0.005)
check("probe(doubled)", probe(doubled), 40.9235024, 0.5)
check("doubled[0,0,0]", doubled[0,0,0], 120.309998, 0.005)
check("doubled[44,69,2]", doubled[44,69,2], 67.8099118, 0.005)

halfway = zeros(size(rgb))
by_pixel = zeros(size(rgb))
parallel_do([h, w], halfway, rgb, taps, [0, 1], filter_pixels)
parallel_do([h, w], by_pixel, halfway, taps, [1, 0], filter_pixels)
assert(max(abs(by_pixel - mirrored)) < 1e-3, "whole pixels differ")
assert(max(abs(blur_slices(rgb, taps) - edged)) < 1e-3, "slices differ")

print "ok"  % expect: ok
