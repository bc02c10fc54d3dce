% The meta functions, and through `$check`, what the compiler can prove.
size_limit = 4 * 8
print $eval(size_limit / 2 + 1), " ", $eval(sqrt(16.0)), " ", $eval(2 - 5)   % expect: 17 4 -3
print $str(size_limit * (a + 1))                     % expect: size_limit * (a + 1)
print $subs(a = 3, a * a + 1), " ", $subs(sin(a) = 2, 5 * sin(a))            % expect: 10 10
reduction e -> show(e) = print $str(e), " is ", e
show(size_limit + 1)                                 % expect: size_limit + 1 is 33

function [] = from_assertions(n : int, t, v)
    print $check(n > 0)                              % expect: 0
    assert(n > 0 && n <= 16)
    assert(t >= 0)
    assert(type(v, "vec[int]"))
    print $check(n >= 1), $check(n > 1), $check(n != 0), $check(2 * n <= 32)   % expect: 1011
    print $check(t > -1), $check(type(v, "ivec")), $check(size_limit == 32)    % expect: 111
    print $ubound(n * n + 1), " ", $assump(n)        % expect: 257 n > 0 && n <= 16
    print $str($simplify(n > 0 && t < 9)), " ", $str($simplify(n < 0 || n > 20))
    % expect: t < 9 false
    unassert(n > 0)
    print $check(n > 0), $check(n <= 16)             % expect: 01
    unassert(n)
    print $assump(n)                                 % expect: true
end
from_assertions(3, 1.5, [1, 2])

function [] = from_flow(n : int, t : scalar, u : scalar)
    for k = 0..n-1
        print $check(k >= 0), $check(k < n), $check(k > 0)   % expect: 110
    end
    for k = n..-1..1
        print $check(k > 0), $check(k <= n)          % expect: 11
    end
    if t < u
        print $check(u > t), $check(t != u), $check(t < 0)   % expect: 110
    endif
    if t < 0
        return
    endif
    % NaN comes this way too.
    print $check(t >= 0), $check(!(t < 0)), $check(abs(u) >= 0), $check(max(u, 0) >= 0)
    % expect: 0101
    if n <= 0
        return
    endif
    % An `int` wraps.
    print $check(n > 0), $check(n + 1 > 0), $check(mod(n, 4) < 4)   % expect: 101
    n -= 1
    print $check(n > 0)                              % expect: 0
end
from_flow(1, 1, 2)

function r = knows_sign(t)
    r = $check(t > 0)
end
positive = $specialize(knows_sign, t > 0)
print knows_sign(1), positive(1)                     % expect: 01
try
    positive(-1)
catch problem
    print problem                                    % expect: assertion failed
end

reduction w -> log(exp(w)) = w
grow = t -> exp(t)
print log(grow(1000.0)), " ", log($inline(grow)(1000.0)), " ", $inline((k : int) -> k + k)(2.5)
% expect: inf 1000 4

reduction () -> place() = $ftype("__kernel__") + 2 * $ftype("__device__") + 4 * $ftype("__host__")
helper = __device__ () -> place()
places = zeros(2)
parallel_do(1, __kernel__ (pos : int) -> (places[0] = place(); places[1] = helper()))
print places, place(), $target("cpu"), $target("gpu")   % expect: [1, 2]410
