% What a pattern matches, and which of several rules wins.
import "_plain.q"

print early(1)                                       % expect: 2
reduction x -> early(x) = x + 1

reduction x -> kind(x) = "any"
reduction (x : int) -> kind(x) = "int"
reduction (x : scalar) -> kind(x) = "scalar"
reduction (x : vec) -> kind(x) = "vec"
reduction (x : mat) -> kind(x) = "mat"
reduction (x : cube) -> kind(x) = "cube"
reduction (x : imat) -> kind(x) = "imat"
reduction (x : string) -> kind(x) = "string"
reduction x -> kind(-x) = "negation"
print kind(1), kind(1.5), kind(ones(2)), kind(ones(2, 2)), kind(ones(2, 2, 2)), kind(1i), kind(-1)
% expect: intscalarvecmatcubeanynegation
late = x -> kind(x)
print late(1), late(1.5), late(ones(2)), late(ones(2, 2)), late(ones(2, 2, 2)), late(1i), late("")
% expect: intscalarvecmatcubeanystring
print late(mat[int](2, 2))                           % expect: imat

reduction (x : mat) -> is_matrix(x) = 1
reduction x -> is_matrix(x) = 0
matrices = x -> is_matrix(x)
print matrices(ones(3)), matrices(ones(3, 3)), matrices(ones(2, 2, 2))   % expect: 010

reduction x -> version(x) = 1
reduction x -> version(x) = 2
print version(0)                                     % expect: 2

% A repeated variable needs equal and pure expressions.
calls = [0]
function r = counted(x)
    calls[0] += 1
    r = x
end
reduction (a, b) -> same(a, b) = 0
reduction a -> same(a, a) = 1
v = [1, 2]
print same(v[0] + 1, v[0] + 1), same(v[0], v[1]), same(counted(1), counted(1)), calls[0]
% expect: 1002

% Only a number commutes.
reduction x -> side(2 * x) = "doubled"
reduction (x : vec, k : int) -> side(x + k) = "shifted"
reduction x -> side(x) = "other"
n = 5
print side(2 * n), side(n * 2), side(3 * n), side(v + n), side(n + v)
% expect: doubleddoubledothershiftedother

% No rule looks through a variable, matches a store, or reaches into an imported file.
reduction w -> log(exp(w)) = w
grown = exp(1000.0)
print log(exp(1000.0)), " ", log(grown), " ", plain_round_trip(1000.0)   % expect: 1000 inf inf
table : cube = zeros(1, 1, 2)
reduction (c : cube, k) -> c[0, 0, k] = -1
table[0, 0, 1] = 7
table[0, 0, 1] += 1
print table[0, 0, 1], " ", sum(table)                % expect: -1 8

% A local function is not the one that the pattern names, and does not capture the replacement's.
function r = shadowing(t)
    exp = x -> 1
    counted = 0
    r = log(exp(t)) + through(t)
end
reduction x -> through(x) = counted(x)
print shadowing(3)                                   % expect: 3

% Patterns see what other rules have made.
reduction x -> exp_twice(x) = log(x) + log(x)
print exp_twice(exp(counted(1000.0))), " ", calls[0] % expect: 2000 4

% Rules recurse on constants while compiling, and on other values while running.
reduction n -> fact(n) = 1
reduction (n : int) -> fact(n) = n * fact(n - 1) where n > 0
reduction n -> fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
both = n -> [fact(n), fib(n)]
print fact(10), " ", fib(10), both(6)                % expect: 3628800 55[720, 8]

reduction () -> tau = 2 * pi
reduction (f, x) -> apply_twice(f(x)) = f(f(x))
reduction k -> adder(k) = x -> x + k
print tau > 6, apply_twice(sqrt(16.0)), adder(n * 2)(1)   % expect: 1211
