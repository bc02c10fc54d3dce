% The C library's maths needs only its header, and the built-ins keep their names.
import "math.h"

print cbrt(8), " ", type(cbrt(8)), " ", type(cbrtf(8))    % expect: 2 float64 scalar
print ldexp(0.1, 1)                        % expect: 0.2
print lround(2.5), " ", type(lround(2.5))  % expect: 3 int64
print M_PI == pi, " ", float64(M_E)        % expect: 1 2.718281828459045
print FP_NAN, " ", HUGE_VAL                % expect: 0 inf

exponent = [0]
print frexp(48, exponent), " ", exponent   % expect: 0.75 [6]
whole = [0]
print modf(2.5e10, whole), " ", whole      % expect: 0 [25000000000]

print sqrt([4, 9]), " ", c_sqrt(2)         % expect: [2, 3] 1.4142135623730951
roots = zeros(3)
parallel_do(3, roots, __kernel__ (out : vec, pos : int) -> out[pos] = sqrt(pos * pos))
print roots                                % expect: [0, 1, 2]

% `y0` and `y1` are Bessel functions too.
y0 = 5
function y1 = apply(f, x)
    y1 = f(x)
end
print apply(cbrt, 8) + y0                  % expect: 7

total = 0.0
for k = 1..20000
    total += ilogb(k) == 3
end
print total                                % expect: 8
