% 3-D heat diffusion with fixed walls, as a kernel, as loops and as slices: all three agree.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

function [] = __kernel__ heat_kernel(T2 : cube, T : cube, Ci : cube, r : vec3, pos : ivec3)
    p = pos + [1, 1, 1]
    d2x = T[p + [1,0,0]] - 2 * T[p] + T[p - [1,0,0]]
    d2y = T[p + [0,1,0]] - 2 * T[p] + T[p - [0,1,0]]
    d2z = T[p + [0,0,1]] - 2 * T[p] + T[p - [0,0,1]]
    T2[p] = T[p] + Ci[p] * (r[0] * d2x + r[1] * d2y + r[2] * d2z)
end

function [] = step_kernel(T2, T, Ci, r)
    parallel_do(size(T) - 2, T2, T, Ci, r, heat_kernel)
end

function [] = step_loops(T2, T, Ci, r)
    [nx, ny, nz] = size(T)
    for i = 1..nx-2
        for j = 1..ny-2
            for k = 1..nz-2
                d2x = T[i+1,j,k] - 2 * T[i,j,k] + T[i-1,j,k]
                d2y = T[i,j+1,k] - 2 * T[i,j,k] + T[i,j-1,k]
                d2z = T[i,j,k+1] - 2 * T[i,j,k] + T[i,j,k-1]
                T2[i,j,k] = T[i,j,k] + Ci[i,j,k] * (r[0] * d2x + r[1] * d2y + r[2] * d2z)
            end
        end
    end
end

function [] = step_slices(T2, T, Ci, r)
    [nx, ny, nz] = size(T)
    I = 1..nx-2
    J = 1..ny-2
    K = 1..nz-2
    d2x = T[I+1,J,K] - 2 * T[I,J,K] + T[I-1,J,K]
    d2y = T[I,J+1,K] - 2 * T[I,J,K] + T[I,J-1,K]
    d2z = T[I,J,K+1] - 2 * T[I,J,K] + T[I,J,K-1]
    T2[I,J,K] = T[I,J,K] + Ci[I,J,K] .* (r[0] * d2x + r[1] * d2y + r[2] * d2z)
end

function T = solve(advance, T0, Ci, r, nt)
    T = copy(T0)
    T2 = copy(T0)
    for it = 1..nt
        advance(T2, T, Ci, r)
        previous = T
        T = T2
        T2 = previous
    end
end

[nx, ny, nz] = [18, 22, 37]
T0 = zeros(nx, ny, nz)
Ci = zeros(nx, ny, nz)
for i = 0..nx-1
    for j = 0..ny-1
        for k = 0..nz-1
            T0[i,j,k] = 1.7 + 3 * exp(-((i-6)^2 + (j-12)^2 + (k-20)^2) / 30) + 0.1 * mod(3*i + 5*j + 7*k, 11)
            Ci[i,j,k] = 0.5 + 0.01 * i + 0.005 * k
        end
    end
end
r = [0.20, 0.12, 0.07]      % lambda * dt / dx^2 on each axis

T = solve(step_kernel, T0, Ci, r, 15)
assert(max(abs(solve(step_loops, T0, Ci, r, 15) - T)) < 5e-5, "loops differ from the kernel")
assert(max(abs(solve(step_slices, T0, Ci, r, 15) - T)) < 5e-5, "slices differ from the kernel")
assert(all(T[:,:,nz-1] == T0[:,:,nz-1]) && all(T[0,:,:] == T0[0,:,:]), "a wall changed")
check("probe(T)", probe(T), -36.4015498, 0.01)
check("mean(T)", mean(T), 2.36956654, 0.0001)
check("T[6,12,20]", T[6,12,20], 4.57268998, 0.0001)
check("T[1,1,1]", T[1,1,1], 2.18026426, 5e-05)
check("T[16,20,35]", T[16,20,35], 2.02727016, 5e-05)

print "ok"  % expect: ok
