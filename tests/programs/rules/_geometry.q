% A class with operators, for the files that import it.
type point : class
    x : scalar
    y : scalar
end

reduction (a : point, b : point) -> a + b = point(a.x + b.x, a.y + b.y)
reduction (a : point, b : point) -> a - b = a + -b
reduction (a : point) -> -a = point(-a.x, -a.y)
reduction (k : scalar, a : point) -> k * a = point(k * a.x, k * a.y)
reduction (a : point, k : scalar) -> a / k = point(a.x / k, a.y / k)
reduction (a : point) -> abs(a) = hypot(a.x, a.y)
reduction (a : point, i : int) -> a[i] = i == 0 ? a.x : a.y
reduction (a : point) -> a.both = [a.x, a.y]
