% Locals are captured by value when the definition runs; top-level names are looked up when used.
function f = make(n)
    function g = middle()
        g = () -> n + late
    end
    n = 1000
    f = middle()
end
f = make(1)
late = 10
print f()                       % expect: 11

function [] = shadows(n)
    function r = bumped()
        n = n + 1
        n += 1
        r = n
    end
    sum = sum([n, n])
    print bumped(), bumped(), n, sum
    if n > 5
        late = 0
    endif
    print late, (() -> late)()
end
shadows(1)                      % expect: 3312
                                % expect: 1010
shadows(6)                      % expect: 88612
                                % expect: 00

function r = defaults(late = late + 1, other = 2 * late)
    r = other
end
print defaults(), defaults(1)   % expect: 222

function [] = wraps()
    f = x -> x + 1
    f = x -> 2 * f(x)
    sqrt = x -> sqrt(abs(x))
    print f(1), sqrt(-9)
end
wraps()                         % expect: 43
max = max(1, 2)
print max                       % expect: 2
