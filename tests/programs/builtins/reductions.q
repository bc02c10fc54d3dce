% Sums and their kin: values, shapes along axes, exactness and the order of short sums.
m = [[1, 5, 3], [4, 2, 6]]
print sum(m), " ", prod(m), " ", mean(m), " ", min(m), " ", max(m)   % expect: 21 720 3.5 1 6
print sum(m, 0), sum(m, 1), sum(m, 2)        % expect: [5, 7, 9][[9], [12]][[1, 5, 3], [4, 2, 6]]
print prod(m, 0), mean(m, 1)                 % expect: [4, 10, 18][[3], [4]]
print any(m > 4, 0), all(m > 1, 1)           % expect: [0, 1, 1][[0], [1]]
print cumsum(m), cumsum(m, 0)                % expect: [[1, 6, 9], [4, 6, 12]][[1, 5, 3], [5, 7, 9]]
[top, row] = max(m, [], 0)
print top, row                               % expect: [4, 5, 6][1, 0, 1]

c = reshape(float(0..11), [2, 2, 3])
print mean(c, 2)                             % expect: [[1, 4], [7, 10]]
print sum(c, 0), sum(c, 1)                   % expect: [[[6, 8, 10], [12, 14, 16]]][[[3, 5, 7]], [[15, 17, 19]]]

print sum([]), prod([]), any([]), all([]), mean([]), sum(zeros(0, 2), 0)   % expect: 0101nan[0, 0]
print sum(3), max(2.5), sum([1i, 2]), " ", prod([1i, 1i]), cumsum([1i, 2])   % expect: 32.52+1i -1+0i[0+1i, 2+1i]
print dotprod([1, 2, 3], [4, 5, 6]), " ", dotprod([1i, 2], [1i, 0.5])        % expect: 32 0+0i

% NaN is skipped, and the index is the first.
nan = 0 / 0
[least, at] = min([nan, 3, 1, 1, nan])
print least, " ", at, " ", max([nan, nan]), " ", max([nan, -1 / 0])   % expect: 1 2 nan -inf
long = ones(300007)
long[0..999] = nan
long[[200001, 250000]] = -2
[least, at] = min(long)
print least, " ", at, " ", max(long), " ", any(long == 0), all(long)  % expect: -2 200001 1 01

% Integers are exact.
print sum(0..99999), " ", type(sum(0..99999)), " ", type(sum(0..9))   % expect: 4999950000 int64 int
print prod(1..20), " ", prod(1..25)          % expect: 2432902008176640000 1.5511210043330986e+25
print prod(200..-1..0), " ", prod(1..200)    % expect: 0 inf
print dotprod(0..99999, 0..99999)            % expect: 333328333350000
print sum([[2000000000, 1], [2000000000, 1]], 0), cumsum([2000000000, 2000000000])   % expect: [4000000000, 2][2000000000, 4000000000]
wide = vec[int64](3)
wide[:] = shl(int64(1), 60)
wide[1] += 1
[most, at] = max(wide)
print sum(wide), " ", most, " ", at          % expect: 3458764513820540929 1152921504606846977 1
bytes = vec[uint8](1000)
bytes[:] = 255
print sum(bytes), " ", mean(bytes)           % expect: 255000 255

% A short sum rounds at each step, as a kernel's does. A long one rounds once.
steps = ones(65)
steps[0] = 16777216
print sum(steps[0..63]), " ", sum(steps), " ", cumsum(steps)[64]      % expect: 16777216 16777280 16777280
% The second product is not rounded before it is added.
print dotprod([-1.0, 4097], [16785408.0, 4097])                       % expect: 1
print sum(1i * ones(100003)), " ", dotprod(ones(100003), 0.5 * ones(100003))   % expect: 0+100003i 50001.5
assert(sum(repmat(0..699, [300, 1]), 0) == 300 * (0..699))
