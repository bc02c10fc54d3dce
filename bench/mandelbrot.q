% Escape counts of 1024 by 1024 points, up to 256 iterations.

import "harness.q"

function [] = __kernel__ escape(counts : mat[int], pos : ivec2)
    cx = pos[1] * (3 / 1024) - 2
    cy = pos[0] * (3 / 1024) - 1.5
    a = 0.0
    b = 0.0
    n = 0
    while n < 256 && a * a + b * b <= 4
        t = a * a - b * b + cx
        b = 2 * a * b + cy
        a = t
        n += 1
    end
    counts[pos] = n
end

counts = mat[int](1024, 1024)
work = () -> parallel_do(size(counts), counts, escape)
work()
print_samples(counts)
print_times(work)
