% Operators repeat axes of extent 1, a vector is a row, and `*` between arrays is the matrix product.
import "_fails.q"

m = [[1, 2, 3], [4, 5, 6]]
row = [10, 20, 30]
column = transpose([100, 200])
assert(m + row == [[11, 22, 33], [14, 25, 36]])
assert(column - m == [[99, 98, 97], [196, 195, 194]])
assert(row .* column + m == [[1001, 2002, 3003], [2004, 4005, 6006]])
assert(-(0.5 * row) - column == [[-105, -110, -115], [-205, -210, -215]])
print type(row + row), " ", type(row + m[0..0, :]), " ", type(row / 2)    % expect: vec[int] mat[int] vec
print [2] + row                             % expect: [12, 22, 32]
print size(zeros(0, 3) + row)               % expect: [0, 3]

% Missing axes are the trailing ones, so a matrix weighs every channel of a pixel.
c = reshape(0..11, [2, 3, 2])
print (c .* m)[1, 2, :]                     % expect: [60, 66]
print (c + reshape([1, 2], [1, 1, 2]))[0, 1, :]    % expect: [3, 5]
fails(() -> m + [1, 2])
% expect: the shapes 2x3 and 1x2 do not match: on each axis the sizes must be equal, or one of them 1

% Large enough for threads, with rows that straddle the chunks.
[h, w] = [701, 333]
table = transpose(0..h-1) * w + int16(0..w-1)
assert(reshape(table, [1, h * w]) == (0..h*w-1))
bytes = uint8(mod(table, 256))
assert(bytes + bytes == 2 * mod(table, 256))
assert(sum(table >= 5 && table < 1005) == 1000)

print m * [1, 0, -1]                        % expect: [-2, -2]
print [1, -1] * m                           % expect: [-3, -3, -3]
print row * row, row * transpose(row)       % expect: [100, 400, 900][1400]
assert(column * [1, 2] == [[100, 200], [200, 400]])
assert(m * transpose(m) + 1 == [[15, 33], [33, 78]])
assert([[1i, 1], [0, 2]] * [[1i, 0], [1, 1i]] == [[0, 1i], [2, 2i]])
assert(zeros(2, 0) * zeros(0, 3) == zeros(2, 3))
whole = reshape(mod(0..90*130-1, 7), [90, 130])
exact = whole * transpose(whole)
assert(float(whole) * transpose(whole) == exact)
assert((whole * 1i) * transpose(whole) == exact * 1i)
print exact[0, 0]                           % expect: 1652
fails(() -> m * m)
% expect: cannot multiply 2x3 by 2x3: '*' is the matrix product, which takes m x k and k x n; '.*' works element by element
fails(() -> m / m)
% expect: cannot apply '/' to a 2x3 mat[int] and a 2x3 mat[int]; './' works element by element
fails(() -> m ^ 3)
% expect: cannot apply '^' to a 2x3 mat[int] and an int; '.^' works element by element
fails(() -> [row, 1])
% expect: the items of an array must have one shape, but this has a 1x3 vec[int] and an int; brackets stack rows and do not concatenate

% Operators reach into cells.
items = `1, [2, 3], 0.5'
twice = 2 * items + items
print twice[0], twice[1], twice[2]          % expect: 3[6, 9]1.5
names = ["a", "b", "a"]
print names == "a", " ", "ab" < "b"         % expect: [1, 0, 1] 1
items[0] = items
fails(() -> -items)
% expect: a cell array contains itself, or is nested more than 64 deep
fails(() -> "a" + 1)
% expect: cannot apply '+' to a string and an int; sprintf turns other values into strings
