% Reals round in their own type, a multiply-add rounds once, and arrays agree with numbers.
print 16777216.0 + 1, " ", float64(16777216) + 1    % expect: 16777216 16777217
x = 4097.0
square = x * x
print square - 16785408, " ", x * x - 16785408      % expect: 0 1
print [x, x] * x - 16785408, 16785408 - [x] * x     % expect: [1, 1][-1]

nan = 0/0
print min(nan, 1), max([nan, 3], 2), isnan(sqrt(-1))    % expect: 1[2, 3]1
print round([-2.5, 0.49999997, 1.5]), frac(-0.25)   % expect: [-3, 0, 2]0.75
print mod(-7.5, 2), " ", periodize(-7.5, 2)         % expect: -1.5 0.5
print numel(0..0.1..1), " ", numel(0.2..0.2..1), " ", numel(1.5..1)    % expect: 11 5 0

z = 3 + 4i
assert(z * conj(z) == 25 && z / (1 + 2i) == 2.2 - 0.4i && (1 + 1i)^4 == -4)
assert(abs([z, 2 * z]) == [5, 10] && sqrt(complex(-4, 0)) == 2i)
assert(abs(exp(1i * pi) + 1) < 1e-6)

% Large arrays use vector maths, which keeps whole powers exact.
k = mod(0..99999, 12)
assert(2 .^ k == shl(1, k) && float(k) .^ 3.0 == k .* k .* k)
t = (0..99999) / 1000
assert(max(abs(sin(t).^2 + cos(t).^2 - 1)) < 1e-6 && max(abs(log(exp(t / 10)) - t / 10)) < 1e-5)

print z < 1    % error: 25: take abs, real or imag
