% An in-place array statement acts as if its right side were computed first.
n = 317
m = mat[int](n, n)
wanted = mat[int](n, n)
for i = 0..n-1
    for j = 0..n-1
        m[i,j] = i * n + j
        wanted[i,j] = (i + j) * (n + 1)
    end
end
flipped = copy(m)
same = m

m += transpose(m)
assert(m[n-1,0] == 100488)
assert(all(m == wanted))
assert(all(same == wanted))

flipped[:,:] = transpose(flipped)
assert(flipped[0,1] == n)
assert(flipped[1,0] == 1)
assert(all(flipped + transpose(flipped) == wanted))
assert(flipped[n-1,0] == n - 1)
print "ok"  % expect: ok
