% Updates that collide on one element are never lost, in plain loops, marked loops or kernels.
function [] = __kernel__ tally(bins : vec, pos : int)
    bins[mod(pos, 4)] += 1
end

n = 1000003
wanted = [250001, 250001, 250001, 250000]

compound = zeros(4)
for i = 0..n-1
    compound[mod(i, 4)] += 1
end
assert(all(compound == wanted))

spelled_out = zeros(4)
for i = 0..n-1
    spelled_out[mod(i, 4)] = spelled_out[mod(i, 4)] + 1
end
assert(all(spelled_out == wanted))

marked = zeros(4)
{!parallel for}
for i = 0..n-1
    marked[mod(i, 4)] += 1
end
assert(all(marked == wanted))

launched = ones(4)
parallel_do(n, launched, tally)
assert(all(launched == wanted + 1))
print "ok"  % expect: ok
