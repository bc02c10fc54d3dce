% Two parameters may be one array, even after a call in which they were not.
function [] = follow(dst : vec, src : vec)
    for i = 1..numel(dst)-1
        dst[i] = src[i-1] + 1
    end
end

function [] = __kernel__ overwrite(seen : vec, p : vec, q : vec, pos : int)
    p[pos] = 1
    q[pos] = 2
    seen[pos] = p[pos]
end

n = 100003
a = zeros(n)
follow(a, zeros(n))
assert(all(a[1..n-1] == 1))

b = zeros(n)
follow(b, b)
assert(all(b == (0..n-1)))

result = zeros(n)
parallel_do(n, result, a, b, overwrite)
assert(all(result == 1))
parallel_do(n, result, a, a, overwrite)
assert(all(result == 2))
print "ok"  % expect: ok
