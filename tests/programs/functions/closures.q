% Closures capture values where they are defined; top-level names are read when they are used.
function fs = adders()
    fs = cell(3)
    for k = 0..2
        fs[k] = x -> x + k
    end
end
fs = adders()
print fs[0](10), " ", fs[2](10)    % expect: 10 12

function r = outer(n)
    v = [0, 0]
    function m = inner()
        n = n + 1
        v[1] = n
        m = n
    end
    r = [inner(), inner(), n, v[1]]
end
print outer(5)    % expect: [6, 6, 5, 6]

late = () -> level
level = 1
level = 2
print late()    % expect: 2

function r = factorial(n)
    function p = go(k)
        p = k > n ? 1 : k * go(k + 1)
    end
    r = go(1)
end
print factorial(10)    % expect: 3628800

curry = a -> b -> c -> 100 * a + 10 * b + c
print curry(1)(2)(3)    % expect: 123

% Built-ins and types are values too.
apply = (f, x) -> f(x)
print apply(sqrt, 16), apply(int, 2.5)    % expect: 42

function s = total(x)
    sum = sum(x)
    s = sum + 1
end
print total([1, 2, 3])    % expect: 7

function r = is_even(n)
    r = n == 0 ? true : is_odd(n - 1)
end
function r = is_odd(n)
    r = n == 0 ? false : is_even(n - 1)
end
print is_even(10), is_even(7)    % expect: 10

function r = depth(n)
    r = n == 0 ? 0 : 1 + depth(n - 1)
end
print depth(20000)    % expect: 20000
