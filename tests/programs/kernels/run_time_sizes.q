% Slices and temporaries whose sizes are known only at run time.
function [] = __kernel__ normalise(m : mat, pos : int)
    row = m[pos, :]
    m[pos, :] = row / sum(row)
end
m = [[1.0, 1.0, 2.0, 4.0, 8.0], [0.0, 2.0, 2.0, 2.0, 2.0]]
parallel_do(2, m, normalise)
print m[0, :], m[1, :]    % expect: [0.0625, 0.0625, 0.125, 0.25, 0.5][0, 0.25, 0.25, 0.25, 0.25]

function [] = __kernel__ triangle(out : vec, pos : int)
    squares = zeros(pos + 1)
    for k = 0..pos
        squares[k] = k * k
    end
    out[pos] = sum(squares) + sum(0..pos) + numel(squares)
end
out = zeros(5)
parallel_do(5, out, triangle)
print out    % expect: [1, 4, 11, 24, 45]

function [] = __kernel__ shift_left(m : mat, by : int, pos : int)
    last = size(m, 1) - 1
    m[pos, by..last] = m[pos, 0..last-by]
end
m = reshape(float(0..7), [2, 4])
parallel_do(2, m, 1, shift_left)
assert(m == [[0, 0, 1, 2], [4, 4, 5, 6]])
