% A seed fixes a large draw, and no part of the draw repeats another.
n = 1000003
rng_seed(41)
first = randn(n)
second = randn(n)
rng_seed(41)
assert(all(randn(n) == first))
assert(all(randn(n) == second))
assert(sum(first == second) < 100)

rng_seed(42)
assert(sum(randn(n) == first) < 100)

assert(sum((first[0..n-2] == first[0]) .* (first[1..n-1] == first[1])) == 1)
assert(abs(sum(first) / n) < 0.01)
assert(abs(sum(first .* first) / n - 1) < 0.02)
print "ok"  % expect: ok
