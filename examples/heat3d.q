% Solves the heat equation in a unit cube with cold walls, by explicit finite differences, and
% compares the result with the exact solution.
%
%   qso examples/heat3d.q [POINTS_PER_AXIS [STEPS]]

import "system.q"

% The slowest mode of the cube, which keeps its shape and decays as exp(-3 pi^2 t).
function [] = __kernel__ fundamental_mode(u : cube, h : scalar, pos : ivec3)
    wave = sin(pi * h * pos)
    u[pos] = wave[0] * wave[1] * wave[2]
end

% The grid covers the interior only, so the walls keep their temperature.
function [] = __kernel__ diffuse(next : cube, u : cube, rate : scalar, pos : ivec3)
    p = pos + [1, 1, 1]
    neighbours = u[p + [1,0,0]] + u[p - [1,0,0]] +
                 u[p + [0,1,0]] + u[p - [0,1,0]] +
                 u[p + [0,0,1]] + u[p - [0,0,1]]
    next[p] = u[p] + rate * (neighbours - 6 * u[p])
end

function u = evolve(start : cube, rate : scalar, steps : int)
    u = copy(start)
    next = copy(start)
    for step = 1..steps
        parallel_do(size(u) - 2, next, u, rate, diffuse)
        [u, next] = [next, u]
    end
end

function [] = main(n : int = 129, steps : int = 500)
    assert(n >= 3 && steps >= 0, "the grid needs 3 points on each axis, and the steps cannot be negative")
    h = 1 / (n - 1)
    rate = 1 / 8    % dt / h^2; the scheme is stable up to 1/6.
    time = steps * rate * h^2

    start = uninit(n, n, n)
    parallel_do(size(start), start, h, fundamental_mode)
    u = evolve(start, rate, steps)

    exact = exp(-3 * pi^2 * time) * start
    printf("%d^3 points, %d steps, t = %.6f", n, steps, time)
    printf("peak temperature: %.6f", max(u))
    printf("exact solution:   %.6f", max(exact))
    printf("largest error:    %.2e", max(abs(u - exact)))
end
