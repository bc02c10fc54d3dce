% Bloch simulation of an MRI spin echo with complex magnetisation, checked against the closed form.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

cis = __device__ (phi : scalar) -> cos(phi) + 1i * sin(phi)

% A hard pulse about the x axis.
function [] = __kernel__ pulse(Mxy : cvec, Mz : vec, flip : scalar, pos : int)
    my = imag(Mxy[pos])
    mz = Mz[pos]
    Mxy[pos] = real(Mxy[pos]) + 1i * (my * cos(flip) + mz * sin(flip))
    Mz[pos] = mz * cos(flip) - my * sin(flip)
end

% Precession and relaxation for nt steps; every spin adds to the signal at every step.
function [] = __kernel__ precess(signal : cvec, Mxy : cvec, Mz : vec, M0 : vec, T1 : vec, T2 : vec,
                                 df : vec, dt : scalar, first : int, nt : int, pos : int)
    turn = exp(-dt / T2[pos]) * cis(-2 * pi * df[pos] * dt)
    E1 = exp(-dt / T1[pos])
    m = Mxy[pos]
    mz = Mz[pos]
    for t = first..first+nt-1
        m = m * turn
        mz = M0[pos] + (mz - M0[pos]) * E1
        signal[t] += m
    end
    Mxy[pos] = m
    Mz[pos] = mz
end

spins = 1500
nt = 50
dt = 4e-4
tau = nt * dt
k = 0..spins-1
M0 = (1 + 0.5 * sin(0.01 * k)) / spins
T1 = 0.3 + 0.05 * mod(k, 11)
T2 = 0.04 + 0.01 * mod(k, 7)
df = linspace(-40, 90, spins)       % off-resonance in Hz

Mxy = cvec(spins)
Mz = copy(M0)
signal = cvec(2 * nt)
parallel_do(spins, Mxy, Mz, pi / 2, pulse)
parallel_do(spins, signal, Mxy, Mz, M0, T1, T2, df, dt, 0, nt, precess)

phase = -2 * pi * tau * df
decayed = 1i * M0 .* exp(-tau ./ T2) .* (cos(phase) + 1i * sin(phase))
assert(max(abs(real(Mxy - decayed)) + abs(imag(Mxy - decayed))) < 3e-4 / spins, "free induction decay")

parallel_do(spins, Mxy, Mz, pi, pulse)
parallel_do(spins, signal, Mxy, Mz, M0, T1, T2, df, dt, nt, nt, precess)

% At the echo the off-resonance has cancelled.
echo = -M0 .* exp(-2 * tau ./ T2)
recovered = M0 .* (1 - 2 * exp(-tau ./ T1) + exp(-2 * tau ./ T1))
assert(max(abs(real(Mxy)) + abs(imag(Mxy) - echo)) < 3e-4 / spins, "echo")
assert(max(abs(Mz - recovered)) < 3e-4 / spins, "longitudinal recovery")
check("first sample, real", real(signal[0]), 0.0648803845, 0.0002)
check("first sample, imaginary", imag(signal[0]), 1.04468166, 0.0002)
check("before the echo", real(signal[92]), 0.194446428, 0.0002)
check("echo", imag(signal[99]), -0.576465456, 0.0002)
check("real part", probe(real(signal)), -0.109013844, 0.001)
check("imaginary part", probe(imag(signal)), -1.58063666, 0.001)

print "ok"  % expect: ok
