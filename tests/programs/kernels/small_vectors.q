% In device code small vectors are values, and any other array is a reference.
function [] = __device__ clear_copy(v : vec3)
    v[0] = 0
end
function [] = __device__ clear_original(v : vec)
    v[1] = 0
end
function r = __device__ shifted(p : ivec2)
    p += 1
    r = p
end

function [] = __kernel__ values(out : mat, pos : int)
    a = [1.0, 2.0, 3.0]
    b = a
    b[2] = 9
    clear_copy(a)
    clear_original(a)
    out[0, :] = a
    out[1, :] = b
    [a, b] = [b, a]
    a += b
    out[2, :] = a
    counts = [1, 2, 3]
    counts /= 2
    out[3, :] = counts
    p = [pos, 5]
    q = shifted(p)
    out[4, :] = [p[1], q[1], 0]
end
out = zeros(5, 3)
parallel_do(1, out, values)
assert(out == [[1, 0, 3], [1, 2, 9], [2, 2, 12], [0.5, 1, 1.5], [5, 6, 0]])

function [] = __kernel__ references(v : vec, whole : vec[int], pos : int)
    alias = v
    alias[0] = 5
    own : vec3 = v
    own[1] = 7
    whole += 1.5
end
v = zeros(3)
whole = vec[int](2)
parallel_do(1, v, whole, references)
print v, whole    % expect: [5, 0, 0][1, 1]

function [] = __kernel__ rotate(points : mat, turn : mat2x2, pos : int)
    twice = turn * turn
    turn[0, 0] = 100
    points[pos, :] = twice * points[pos, 0..1]
end
points = [[1.0, 2.0], [3.0, 4.0]]
quarter = [[0.0, -1.0], [1.0, 0.0]]
parallel_do(2, points, quarter, rotate)
assert(points == [[-1, -2], [-3, -4]] && quarter[0, 0] == 0)

% What a device function returns to the host is an ordinary array.
function v = __device__ fresh()
    v = zeros(2)
end
function [] = __kernel__ through_alias(v : vec, pos : int)
    alias = v
    alias[pos] = 1
end
made = fresh()
parallel_do(2, made, through_alias)
print made    % expect: [1, 1]
