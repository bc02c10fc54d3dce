% A long 32-bit sum neither stalls nor drifts.
assert(sum(ones(33554432)) == 33554432)

n = 1000003
x = ones(n) / 255
assert(abs(sum(x) - 3921.5804) < 0.04)
assert(abs(sum(2 * x + x) - 11764.7412) < 0.12)
print "ok"  % expect: ok
