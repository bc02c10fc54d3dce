% What the workloads share: the peer's inputs, and the lines that bench/measure.py reads.

import "system.q"

function r = __device__ shift_in_zeros(x : int, count : int)
    r = and(shr(x, count), shl(1, 32 - count) - 1)
end

% The hash of `uniform` in peers/common.h, with its factors as signed integers.
function [] = __kernel__ fill_uniform(v : vec, seed : int, pos : int)
    h = pos * -1640531535 + seed * 40503
    h = xor(h, shift_in_zeros(h, 15)) * -2048144777
    h = xor(h, shift_in_zeros(h, 13))
    v[pos] = shift_in_zeros(h, 8) / 16777216
end

function x = peer_input(dims, seed : int)
    v = uninit(prod(dims))
    parallel_do(numel(v), v, seed, fill_uniform)
    x = reshape(v, dims)
end

% The elements that the peer saves.
function [] = print_samples(x)
    n = numel(x)
    flat = reshape(x, [1, n])
    stride = n > 200000 ? 61 : 1
    for i = 0..stride..n-1
        printf("sample %.17g", flat[0, i])
    end
end

% Like the peer: at least 3 runs, and up to 1000 while they total less than a second.
function [] = print_times(work)
    total = 0.0
    for runs = 1..1000
        tic()
        work()
        elapsed = toc("")
        printf("time %.4f", elapsed)
        total += elapsed
        if runs >= 3 && total >= 1000
            break
        endif
    end
end
