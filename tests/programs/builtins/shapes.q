% Making, measuring and rearranging arrays.
print zeros(3), ones(2, 1), eye(2, 3)        % expect: [0, 0, 0][[1], [1]][[1, 0, 0], [0, 1, 0]]
print size(zeros(4)), size(uninit([2, 3, 4])), size(7), size("héé")   % expect: [1, 4][2, 3, 4][1, 1][1, 3]
print size(zeros(size(zeros(2, 3)), 5)), size(zeros(7 / 2))          % expect: [2, 3, 5][1, 3]
print ndims(1), ndims(zeros(4)), ndims(zeros(size(zeros(4))))        % expect: 012
print size(zeros(2, 3), 1), size(zeros(2, 3), 0..2), numel(cell(2, 3))   % expect: 3[2, 3, 1]6
print linspace(0, 1, 5), linspace(3, 9, 1), linspace(0, 1, 0)        % expect: [0, 0.25, 0.5, 0.75, 1][3][]
print ind2pos([2, 3, 4], 17)                 % expect: [1, 1, 1]
print isscalar(1), isscalar([1]), isempty([]), isempty(""), isempty(0)   % expect: 10110

m = reshape(0..5, 2, 3)
print m, transpose(m)                        % expect: [[0, 1, 2], [3, 4, 5]][[0, 3], [1, 4], [2, 5]]
print transpose([1, 2]), transpose(transpose([1, 2]))                % expect: [[1], [2]][1, 2]
print transpose(reshape(0..7, [2, 2, 2]))    % expect: [[[0, 1], [4, 5]], [[2, 3], [6, 7]]]
print repmat([1, 2], 2), repmat(7, [2, 1])   % expect: [1, 2, 1, 2][[7], [7]]
print repmat([[1], [2]], [2, 3])             % expect: [[1, 1, 1], [2, 2, 2], [1, 1, 1], [2, 2, 2]]
print repmat([1, 2], [1, 1, 3])              % expect: [[[1, 1, 1], [2, 2, 2]]]
print size(repmat(m, [0, 2]))                % expect: [0, 6]

flat = reshape(m, 6)
flat[0] = 9
assert(m[0, 0] == 0, "reshape makes a copy")

% Sizes that are not whole tiles, in enough elements for threads.
big = reshape(0..499*701-1, [499, 701])
assert(transpose(big) == repmat(701 * (0..498), [701, 1]) + repmat(transpose(0..700), [1, 499]))
assert(transpose(1i * big) == 1i * transpose(big))

print type(1), " ", type(1.0), " ", type(mat[uint8](2, 2)), " ", type("")   % expect: int scalar mat[uint8] string
assert(type(m, "mat[int]") && type(m, mat[int]) && type(m, "cube") && !type(m, "vec"))
assert(type(m) == "imat" && type(m) != "mat" && type(float(m)) == "mat")

% A name that is computed gives the same answers as a literal one.
is = (x, name) -> type(x, name)
assert(is(m, "mat[int]") && is(m, "imat") && is(m, "cube") && is(m, "cube{:}") && is(m, "??"))
assert(!is(m, "vec") && !is(float(m), "mat[int]") && !is(m, "nonsense"))
assert(is(zeros(3), "vec3") && !is(zeros(4), "vec3") && is(zeros(2, 2), "mat2x2"))
assert(is(1, "int") && is(1, "scalar") && !is(1.0, "int") && is(1i, cscalar))
assert(is(cell(2), "cell") && !is(m, "cell") && is(object(), "object") && is(sin, "function"))
