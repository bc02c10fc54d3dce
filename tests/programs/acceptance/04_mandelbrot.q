% Mandelbrot escape counts, from a kernel on complex numbers and from plain loops on reals.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

function n = __device__ escape_time(c : cscalar, limit : int)
    z = 0.0i
    n = 0
    while n < limit && real(z)^2 + imag(z)^2 <= 4
        z = z * z + c
        n += 1
    end
end

function [] = __kernel__ mandelbrot(counts : mat[int], corner : cscalar, pitch : scalar, limit : int, pos : ivec2)
    counts[pos] = escape_time(corner + pitch * (pos[1] + 1i * pos[0]), limit)
end

[h, w] = [75, 110]
limit = 60
pitch = 0.0251
counts = mat[int](h, w)
parallel_do([h, w], counts, -2.07 - 1.13i, pitch, limit, mandelbrot)

plain = zeros(h, w)
for i = 0..h-1
    for j = 0..w-1
        cx = -2.07 + pitch * j
        cy = -1.13 + pitch * i
        x = 0.0
        y = 0.0
        for n = 1..limit
            [x, y] = [x * x - y * y + cx, 2 * x * y + cy]
            plain[i,j] = n
            if x * x + y * y > 4
                break
            endif
        end
    end
end

% Rounding may move a few points on the edge of the set, so totals get some room.
assert(sum(counts != plain) <= 8, "the kernel and the loops differ")
check("sum(counts)", sum(counts), 183219, 40)
check("probe(counts)", probe(counts), 301.68, 40)
check("inside", sum(counts == limit), 2480, 8)
check("counts[0,0]", counts[0,0], 1, 0)
check("counts[45,80]", counts[45,80], 60, 0)
check("counts[10,70]", counts[10,70], 6, 0)
check("counts[30,30]", counts[30,30], 6, 0)
check("counts[74,109]", counts[74,109], 3, 0)
check("counts[60,100]", counts[60,100], 31, 0)

print "ok"  % expect: ok
