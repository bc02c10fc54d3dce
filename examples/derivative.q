% Symbolic differentiation, written as rules. The most specific rule wins, so their order is free.

reduction x -> diff(x, x) = 1
reduction (c, x) -> diff(c, x) = 0 where $str($subs(x = 0, c)) == $str(c)   % `c` has no `x`.
reduction (f, x) -> diff(-f, x) = -diff(f, x)
reduction (f, g, x) -> diff(f + g, x) = diff(f, x) + diff(g, x)
reduction (f, g, x) -> diff(f - g, x) = diff(f, x) - diff(g, x)
reduction (f, g, x) -> diff(f * g, x) = diff(f, x) * g + f * diff(g, x)
reduction (f, g, x) -> diff(f / g, x) = (diff(f, x) * g - f * diff(g, x)) / g^2
reduction (f, n : int, x) -> diff(f^n, x) = n * f^(n - 1) * diff(f, x)
reduction (f, x) -> diff(sin(f), x) = cos(f) * diff(f, x)
reduction (f, x) -> diff(cos(f), x) = -sin(f) * diff(f, x)
reduction (f, x) -> diff(exp(f), x) = exp(f) * diff(f, x)
reduction (f, x) -> diff(log(f), x) = diff(f, x) / f

% Tidying up. A number in a pattern matches on either side of `+` and `*`.
reduction f -> f + 0 = f
reduction f -> f - 0 = f
reduction f -> 0 - f = -f
reduction f -> 0 * f = 0
reduction f -> 1 * f = f
reduction f -> f^1 = f

symbolic x, y
print diff(x^3 + 2 * x, x)
print diff(sin(x * y), x)
print diff(exp(x^2) / x, x)
print diff(diff(log(x), x), x)

% The same rules differentiate with respect to an ordinary variable, in a kernel too.
function [] = __kernel__ slopes(v : vec, pos : int)
    t = v[pos]
    v[pos] = diff(t^3 - t * sin(t * t), t)
end
points = [0.0, 0.5, 1.0]
parallel_do(numel(points), points, slopes)
printf("slopes: %.4f %.4f %.4f", points[0], points[1], points[2])
