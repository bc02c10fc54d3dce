% A fused expression sees the finished reduction of its own operand.
small = [0.0, 1.5, 3.0]
assert(all(small / max(small) == [0.0, 0.5, 1.0]))

n = 1000003
x = float(mod(0..n-1, 1000))
x[n-2] = 2048
before = copy(x)
x = x / max(x)
assert(x[1] == 0.00048828125)
assert(x[n-2] == 1)
assert(x[n-1] == 0.0009765625)
assert(all(2048 * x == before))

y = copy(before)
y[:] = y / max(y)
assert(all(y == x))
print "ok"  % expect: ok
