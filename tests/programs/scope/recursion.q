% Nested functions may call themselves and each other, in any order.
function [] = main()
    step = 1
    function r = even(n)
        odd_calls = "a local that the other function must not see"
        r = n == 0 ? 1 : odd(n - step)
    end
    function r = odd(n)
        r = n == 0 ? 0 : (k -> even(k))(n - step)
    end
    print even(10), even(7), odd(7)             % expect: 101

    factorial = n -> n < 2 ? 1 : n * factorial(n - 1)
    print factorial(5)                          % expect: 120

    function r = area(side)
        r = area(side, side)
    end
    function r = area(w, h)
        r = h < 0 ? area(w) : w * h
    end
    print area(3), area(2, 4), area(2, -1)      % expect: 984

    function r = abs(text : string)
        r = abs(-2)
    end
    print abs("text"), abs(-3), (() -> abs(-4))()       % expect: 234

    out = zeros(3)
    function [] = __kernel__ fill(pos : int)
        out[pos] = shifted(pos)
    end
    function r = __device__ shifted(k)
        r = k + step
    end
    parallel_do(3, fill)
    print out                                   % expect: [1, 2, 3]

    print below(4)                              % expect: 5
    function r = below(n)
        r = n + step
    end
end
