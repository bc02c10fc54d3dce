% Tests of types fold away in compiled kernels, and conditions are tested position by position.
% stats[cpu]: interpreted_launches == 0
import "_geometry.q"

reduction (m : mat) -> corner(m) = m[0, 1]
reduction (c : cube) -> corner(c) = c[0, 0, 1]
reduction x -> corner(x) = -1
reduction (t : scalar) -> root(t) = sqrt(t) where t >= 0
reduction t -> root(t) = 0.0
reduction (v : vec, i) -> smooth(v, i) = (total = v[i - 1] + v[i + 1]; total / 2)

function [] = __kernel__ corners(dst, a, b, c, pos : int)
    dst[pos] = 100 * corner(a) + 10 * corner(b) + corner(c)
end
found = zeros(1)
parallel_do(1, found, 2 * ones(2, 2), 3 * ones(2, 2, 2), ones(4), corners)
print found                               % expect: [229]

function [] = __kernel__ mixed(dst, src, k, pos : int)
    total = 0.0
    total += k * root(src[pos])
    dst[pos] += total + smooth(src, pos)
end
dst = zeros(4)
parallel_do(4, dst, [4.0, -2.0, 16.0, 0.0], 2, mixed)
print dst                                 % expect: [3, 10, 7, 8]

% A hot host loop is compiled with its tests.
function r = weighted(v, w)
    r = 0
    for k = 0..numel(v)-1
        r = r + w * v[k]
    end
end
print weighted(ones(300000), 2)           % expect: 600000
