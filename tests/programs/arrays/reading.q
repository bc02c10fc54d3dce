% Every form of index, the shape that it gives, and each access mode.
import "_fails.q"

v = 10..10..50
m = reshape(0..11, [3, 4])
c = reshape(0..23, [2, 3, 4])

print v[1.9], " ", v[0, 4], " ", m[2, 1, 0], " ", c[[1, 2, 3]]    % expect: 20 50 9 23
print type(m[1, :]), " ", type(c[1, 2, :])          % expect: vec[int] vec[int]
print size(m[:, 1]), size(c[:, :, 1]), size(c[1, :, :])    % expect: [3, 1][2, 3][1, 3, 4]
print size(c[:, 1, 1]), size(c[1, :, 1]), size(c[:, 1, :])    % expect: [2, 1][1, 3][2, 1, 4]
print c[1, 1, 3..-2..0], c[1, 0, [3, 0, 0]]         % expect: [19, 17][15, 12, 12]
assert(c[:, [2, 0], 1] == [[9, 1], [21, 13]])
print size(m[7, 0..-1]), size(m[[], :])             % expect: [1, 0][0, 4]
print m[:]                                          % expect: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]

% A vector gathers from a line of elements, and is a position in anything else.
column = transpose(v)
print v[[0, 3]], column[[0, 3, 1]], " ", column[[3, 0]], " ", column[2]    % expect: [10, 40][10, 40, 20] 40 30
print v[transpose([4, 0, 1])], v[0..0.5..2]         % expect: [50, 10, 20][10, 10, 20, 20, 30]
assert(v[[[0, 1], [4, 4]]] == [[10, 20], [50, 50]])
print m[[2.0, 3.0]], " ", m[[1, 1, 0]], " ", c[:, :, 0..0][[1, 2]]    % expect: 11 5 20

print v[v > 25], m[mod(m, 5) == 0], v[v > 99]       % expect: [30, 40, 50][0, 5, 10][]
assert(m[m[:, 0] > 0, [true, false, false, true]] == [[4, 7], [8, 11]])

fails(() -> v[5])              % expect: index 5 is out of range for 5 elements
fails(() -> m[1, -1])          % expect: index [1, -1] is out of range for a 3x4 array
fails(() -> m[0..3, 0])        % expect: index 3 is out of range for axis 0, whose size is 3
fails(() -> v[[0, 1, 9, 2]])   % expect: index 9 is out of range for 5 elements
fails(() -> v[1e10])           % expect: index 10000000000 is out of range for 5 elements
fails(() -> m[5])              % expect: a 3x4 array takes 2 indices, but this has 1
fails(() -> c[[0, 1]])         % expect: a 2x3x4 array takes 3 indices, but this has 2
fails(() -> m[v > 0])          % expect: a 1x5 mask cannot select from a 3x4 array
fails(() -> m[0, v > 0])       % expect: a mask of 5 elements cannot select among 4

safe : mat'safe = m
assert(safe[-1..0, 3..4] == [[0, 0], [3, 0]])
print safe[9, 0..1], safe[0/0, 0]                   % expect: [0, 0]0
ring : mat'circular = m
print ring[-1, -1..1], ring[[4, 5]], ring[1/0, 0]   % expect: [11, 8, 9]50
mirrored : vec[int]'mirror = [0, 1, 2, 3]
print mirrored[-3..6]                               % expect: [3, 2, 1, 0, 1, 2, 3, 3, 2, 1]
one : vec'reflect = [7]
none : vec'clamped = zeros(0)
print one[-1..1], none[0..1]                        % expect: [7, 7, 7][0, 0]

word = "naïve"
print word[2], word[4..-1..0], word[[0, 0]]         % expect: ïevïannn
items = cell(3)
items[1] = "b"
print items[0] == null, items[1..2][0]              % expect: 1b

% Large enough for threads.
big = reshape(0..499*401*3-1, [499, 401, 3])
flipped = big[498..-1..0, 1..2..399, [2, 0, 1]]
wanted = transpose(498..-1..0) * 1203 + (1..2..399) * 3 + reshape([2, 0, 1], [1, 1, 3])
assert(flipped == wanted)
