% Fourier transforms against their definition, in both precisions.
function f = dft_matrix(n)
    k = float64(0..n-1)
    f = cis(-2 * acos(float64(-1)) * (transpose(k) * k) / n)
end

function [] = near(got, want, tolerance = 1e-4)
    assert(size(got) == size(want))
    assert(max(abs(got - want)) < tolerance)
end

print fft1([1, 2, 3, 4])                     % expect: [10+0i, -2+2i, -2+0i, -2-2i]
print ifft1([4, 0, 0, 0])                    % expect: [1+0i, 1+0i, 1+0i, 1+0i]
print fft1([[1], [3]]), size(fft2(zeros(0, 3)))   % expect: [[4+0i], [-2+0i]][0, 3]

m = randn(5, 7) + 1i * randn(5, 7)
near(fft1(m), m * dft_matrix(7))
near(fft2(m), dft_matrix(5) * m * dft_matrix(7))
near(ifft2(fft2(m)), m)
wide = float64(real(m))
near(fft2(wide), dft_matrix(5) * wide * dft_matrix(7), 1e-12)
near(ifft1(fft1(wide)), wide, 1e-14)

c = randn(5, 7, 2)
near(fft2(c)[:, :, 1], fft2(c[:, :, 1]))
near(fft3(c)[:, :, 1], fft2(c[:, :, 0] - c[:, :, 1]))
near(ifft3(fft3(c)), c)
near(ifft2(fft2(c)), c)
