% Compiled code keeps NaN and infinity, and the tests for them.
function [] = __kernel__ count_nans(found : vec, v : vec, pos : int)
    if v[pos] != v[pos]
        found[0] += 1
    endif
    if isnan(v[pos] - v[pos])
        found[1] += 1
    endif
    if !(v[pos] < 5) && !(v[pos] >= 5)
        found[2] += 1
    endif
end

n = 100003
x = ones(n)
x[1] = 0/0
x[50021] = 1/0
x[n-1] = 0/0

counts = zeros(3)
parallel_do(n, counts, x, count_nans)
assert(all(counts == [2, 3, 2]))

assert(sum(x == x) == n - 2)
assert(sum(isnan(0 * x)) == 3)
assert(sum(isnan(x ./ x)) == 3)
assert(isnan(sum(x)))
print "ok"  % expect: ok
