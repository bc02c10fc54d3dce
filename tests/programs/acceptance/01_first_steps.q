% First steps: ranges, slices, references, functions, lambdas, closures and control flow.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

a = 0..9
squares = a.^2
print squares  % expect: [0, 1, 4, 9, 16, 25, 36, 49, 64, 81]
assert(all(squares == [0, 1, 4, 9, 16, 25, 36, 49, 64, 81]))
check("sum(squares)", sum(squares), 285, 0)

% Ranges include both ends, and the step is in the middle.
assert(all((10..-3..0) == [10, 7, 4, 1]))
assert(numel(0..-1) == 0 && numel(0..0.25..1) == 5)
assert(7 / 2 == 3.5 && int(-7 / 2) == -3 && -2^2 == -4)
assert(mod(-7, 3) == -1 && periodize(-7, 3) == 2 && round(-2.5) == -3)
assert(all(size(zeros(4)) == [1, 4]))

% Slices
m = reshape(float(0..11), [3, 4])
assert(all(m[1,:] == [4, 5, 6, 7]))
assert(all(m[0..1, 3..-1..2] == [[3, 2], [7, 6]]))
assert(m[[2, 1]] == 9)
assert(all(squares[[7, 2, 3]] == [49, 4, 9]))
assert(all(squares[squares > 40] == [49, 64, 81]))
stacked = [m[2,:], m[0,:]]
assert(all(size(stacked) == [2, 4]) && stacked[1,3] == 3)
gram = m * transpose(m)
check("gram[0,2]", gram[0,2], 62, 0)
check("gram[2,2]", gram[2,2], 366, 0)
check("sum(gram)", sum(gram), 1134, 0)

% Arrays are references; slices and arithmetic make new ones.
v = zeros(5)
same = v
own = copy(v)
part = v[0..2]
same[1] = 9
assert(v[1] == 9 && own[1] == 0 && part[1] == 0)
same = same + 1
assert(v[1] == 9 && same[1] == 10)
v[:] = [1, 2, 3, 4, 5]
v[1..4] = v[0..3]
assert(all(v == [1, 1, 2, 3, 4]))

% Functions
function [lo, hi] = limits(x)
    lo = min(x)
    hi = max(x)
end

function y = rescale(x, gain = 2, offset = 0)
    y = gain * x + offset
end

function f = fibonacci(n : int)
    if n < 2
        f = n
    else
        f = fibonacci(n - 1) + fibonacci(n - 2)
    endif
end

[lo, hi] = limits(m - 4)
assert(lo == -4 && hi == 7)
assert(rescale(5) == 10 && rescale(5, 3) == 15 && rescale(5, offset:=1) == 11)
fib = fibonacci(15)
check("fib", fib, 610, 0)

% Lambdas and closures: a closure keeps the value that a local had when it was made.
function f = make_adder(n)
    f = x -> x + n
    n = 1000
end

compose = (f, g) -> (x -> f(g(x)))
square = x -> x .* x
add3 = make_adder(3)
add5 = make_adder(5)
both = compose(square, add3)
assert(add3(1) == 4 && add5(1) == 6 && both(2) == 25)
assert(all(both([0, 1]) == [9, 16]))

% Control flow
n = 27
collatz = 0
while n != 1
    n = mod(n, 2) == 0 ? int(n / 2) : 3 * n + 1
    collatz += 1
end
odd_total = 0
for k = 0..100
    if mod(k, 2) == 0
        continue
    elseif k > 9
        break
    endif
    odd_total += k
end
root = 1.0
repeat
    root = (root + 2 / root) / 2
until abs(root * root - 2) < 1e-5
check("collatz", collatz, 111, 0)
check("odd_total", odd_total, 25, 0)
check("root", root, 1.41421569, 5e-05)

print "ok"  % expect: ok
