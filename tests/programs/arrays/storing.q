% Stores into slices: aliasing, repeated indices, widening and access modes.
import "_fails.q"

v = 0..5
v[5..-1..0] = v
print v                         % expect: [5, 4, 3, 2, 1, 0]
v[v] = v
print v                         % expect: [0, 1, 2, 3, 4, 5]
v[[1, 1, 1]] = [7, 8, 9]
v[[0, 2, 0]] += [1, 1, 5]
v[v == 4] = -1
v[0..-1] = []
print v                         % expect: [5, 9, 3, 3, -1, 5]

m = zeros(2, 3)
m[:, 1] = [1, 2]
m[0, :] += transpose([10, 20, 30])
m[[1, 2]] = [4]
assert(m == [[10, 21, 30], [0, 2, 4]])
m[m > 10] = [7, 8]
assert(m == [[10, 7, 8], [0, 2, 4]])
m[:] = 1
fails(() -> m[:, :] = ones(3, 2))    % expect: cannot store a 3x2 array into a 2x3 slice: the sizes must match
fails(() -> m[0, 0] = [1, 2])        % expect: cannot store a 1x2 vec[int] into one element of a 2x3 mat
fails(() -> m[0, [0, 3, 1]] = 5)     % expect: index 3 is out of range for axis 1, whose size is 3
assert(m == 1)

% An inferred element type widens, for every name of the array; a declared one holds.
mask = [1, 2, 3] > 1
alias = mask
mask[0] = 5
mask[1] += 0.5
print alias                     % expect: [5, 1.5, 1]
waves = zeros(2)
waves[1] = 2i
print type(waves), imag(waves)  % expect: cvec[0, 2]
longs = [1, 2]
longs[0] = int64(2000000000) * 4
print longs                     % expect: [8000000000, 2]
declared : ivec = [1, 2]
declared[0] = 7.9
print declared                  % expect: [7, 2]
bytes = vec[uint8](3)
bytes[:] = [-1, 100.7, 200]
bytes[1..2] += 100
print bytes                     % expect: [0, 200, 255]
reals = vec(2)
fails(() -> reals[0] = 1i)      % expect: cannot store a cscalar into a 1x2 vec

function [] = halve(x : vec)
    x[:] = x / 2
end

counts = [1, 2, 3]
halve(counts)
print counts                    % expect: [0.5, 1, 1.5]

% Out of range, a plain store is dropped and an update follows the mode.
ring : vec'circular = zeros(3)
ring[2..3] = [1, 2]
ring[-3] += 5
print ring                      % expect: [5, 0, 1]

items = cell(3)
items[:] = "x"
shared_row = [1.0, 2.0]
items[0] = shared_row
items[0] += 1
items[2..-1..0] = items
print items[0], items[2], shared_row    % expect: x[2, 3][2, 3]

% Large enough for threads, where the last store must still win.
n = 300000
last = vec[int](3)
last[mod(0..n-1, 3)] = 0..n-1
print last                      % expect: [299997, 299998, 299999]
image = cube[int](500, 400, 3)
image[:, :, 1] = reshape(0..199999, [500, 400])
image[1..499, :, 2] = 7
print image[499, 399, :], image[0, 1, :]    % expect: [0, 199999, 7][0, 1, 0]
