% Random numbers repeat, have the right moments, and are the same inside kernels.
first = rand(200003)
rng_seed(0)
assert(rand(200003) == first, "a run starts from seed 0")
assert(min(first) >= 0 && max(first) < 1)
assert(abs(mean(first) - 0.5) < 0.003 && abs(mean((first - 0.5).^2) - 1 / 12) < 0.001)
normal = randn(400, 500)
assert(abs(mean(normal)) < 0.01 && abs(mean(normal.^2) - 1) < 0.02 && abs(mean(normal.^4) - 3) < 0.1)
assert(isscalar(rand()) && rand() != rand())

% Threefry's published answer for a zero key and counter begins with 6b2001.
assert(rand_at(0, 0) * 2^24 == 06b2001h)
assert(rand_at([3, 4], 5) == rand_at(3, 4, 5) && rand_at(3) != rand_at(3, 0))

function [] = __kernel__ draw(u : mat, n : mat, step : int, pos : ivec2)
    u[pos] = rand_at(pos, step)
    n[pos] = randn_at(pos, step)
end

rng_seed(7)
u = zeros(20, 33)
n = zeros(20, 33)
parallel_do(size(u), u, n, 9, draw)
assert(u[19, 32] == rand_at(19, 32, 9) && abs(n[3, 17] - randn_at(3, 17, 9)) < 1e-5)
rng_seed(8)
assert(u[19, 32] != rand_at(19, 32, 9))
