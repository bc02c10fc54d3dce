% A compound assignment works in place while shape and element type stay the same.
a = [1.0, 2.0]
alias = a
a += 1
a *= 2
a += a .* [1.0, 0.5]
print alias    % expect: [8, 9]
a += 1i
print alias, " ", type(a)    % expect: [8, 9] cvec

v = [1, 2]
alias = v
v /= 2
print v, alias    % expect: [0.5, 1][1, 2]

bytes = vec[uint8](2)
bytes += 200
bytes += 100
print bytes, " ", type(bytes)    % expect: [255, 255] vec[uint8]

t = 1
t += [1, 2]
print t    % expect: [2, 3]

n : int = 1
n += 1.75
print n    % expect: 2
n = 9.5
print n    % expect: 9

ring : vec'circular = [1.0, 2.0, 3.0]
ring[3] += 10
ring = ring * 2
print ring[-3]    % expect: 22

o = object()
o.v = [1.0, 2.0]
held = o.v
o.v += 1
o.n = 1
o.n ^^= 5
print held, o.n    % expect: [2, 3]5

% As an expression it gives the new value, and evaluates its target once.
counts = [10, 20, 30]
next = () -> o.n += 1
o.n = 0
print (counts[next()] += 5), " ", counts, " ", o.n    % expect: 25 [10, 25, 30] 1
