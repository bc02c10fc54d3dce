import "cblas.h" from "openblas"

x = [1.0, 2.0, 3.0]
y = [10, 20, 30]
cblas_saxpy(3, 0.5, x, 1, y, 1)
print y, " ", cblas_ddot(3, x, 1, 1..3, 1)    % expect: [10.5, 21, 31.5] 14

a = [[1.0, 2.0], [3.0, 4.0]]
c = zeros(2, 2)
cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2)
assert(c == transpose(a) * a)

z = vec[cscalar](2)
z[:] = [1 + 1i, 2]
cblas_cscal(2, 1i, z, 1)
print z                                       % expect: [-1+1i, 0+2i]

function [] = double_it(v : vec)
    cblas_sscal(numel(v), 2, v, 1)
end
counts = [1, 2]
double_it(counts)
print counts                                  % expect: [2, 4]
