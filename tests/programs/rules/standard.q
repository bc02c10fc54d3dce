% The standard rules change no result.
a = reshape(mod(0..5599, 7), 80, 70) - 3.0
b = reshape(mod(0..7199, 5), 80, 90) - 2.0
at = transpose(a)
bt = transpose(b)
expected = at * b
assert(all(transpose(a) * b == expected) && all(at * transpose(bt) == expected))
assert(all(transpose(a) * transpose(bt) == expected))
assert(all(transpose(complex(a, 1)) * complex(b, 0) == complex(at, 1) * b))
assert(all(transpose(int(a)) * int(b) + 1 == expected + 1))
column = ones(5000, 1)
print size(transpose(a) * b), transpose(column) * column, transpose([1, 2]) * [3, 4]
% expect: [70, 90][5000][[3, 4], [6, 8]]
z = [3 + 4i, -1]
print abs(conj(z)), abs(abs(-2)), real(conj(z)), floor(floor(-1.5)), abs(fft1(copy([1, 1])))
% expect: [5, 1]2[3, -1]-2[2, 0]
print transpose(a) * at   % error: 17: cannot multiply
