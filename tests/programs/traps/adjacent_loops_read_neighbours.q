% Adjacent loops over one range give the serial result when the later reads a neighbour from the earlier.
n = 100003
c = zeros(n)
behind = zeros(n)
for i = 1..n-1
    c[i] = i
end
for i = 1..n-1
    behind[i] = c[i] - c[i-1]
end
assert(behind[0] == 0)
assert(all(behind[1..n-1] == 1))

d = zeros(n)
ahead = zeros(n)
for i = 0..n-2
    d[i] = 2 * i
end
for i = 0..n-2
    ahead[i] = d[i+1] - d[i]
end
assert(all(ahead[0..n-3] == 2))
assert(ahead[n-2] == -200002)
assert(ahead[n-1] == 0)
print "ok"  % expect: ok
