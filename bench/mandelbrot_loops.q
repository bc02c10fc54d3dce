% mandelbrot.q as plain loops.

import "harness.q"

function [] = escape(counts)
    for i = 0..size(counts, 0)-1
        for j = 0..size(counts, 1)-1
            cx = j * (3 / 1024) - 2
            cy = i * (3 / 1024) - 1.5
            a = 0.0
            b = 0.0
            n = 0
            while n < 256 && a * a + b * b <= 4
                t = a * a - b * b + cx
                b = 2 * a * b + cy
                a = t
                n += 1
            end
            counts[i, j] = n
        end
    end
end

counts = mat[int](1024, 1024)
work = () -> escape(counts)
work()
print_samples(counts)
print_times(work)
