% Rules give operators to classes, by declared type or by a test, and leave numbers as they are.
import "_geometry.q"

p = point(1, 2)
q = point(3, 5)
print (p + q).both, (q - p).both, (2 * p + q).both   % expect: [4, 7][2, 3][5, 9]
print abs(point(3, 4)), " ", q[0], " ", q[1]         % expect: 5 3 5

function r = combine(k, a, b)
    r = k * a + b
end
function r = quotient(a, b)
    r = int(a / b)
end
function total = accumulate(total, k, step)
    total += k * step
end
print combine(2, p, q).both, combine(2, 3, 4), combine(2, [1, 2], 1)   % expect: [5, 9]10[3, 5]
print accumulate(p, 3, q).both                       % expect: [10, 17]

% Where the tests fail, the original still rounds once, and divides exactly.
near = 1 + 2^-12
assert(combine(near, near, -1 - 2^-11) == 2^-24)
assert(accumulate(-1 - 2^-11, near, near) == 2^-24)
print quotient(16777217 * 3, 3)                      % expect: 16777217

% An update of an array is still in place, and elements and fields can be updated too.
v = [1.0, 2.0]
alias = v
accumulate(v, 2, 1)
print alias                                          % expect: [3, 4]
cells = `p, 7'
cells[0] += q
cells[1] += 1
holder = object()
holder.at = p
holder.at -= q
print cells[0].both, cells[1], holder.at.both        % expect: [4, 7]8[-2, -3]

% A replacement that may need its own rule recurses as deep as the data.
type pair : class
    first
    second
end
reduction (a : pair, b : pair) -> a + b = pair(a.first + b.first, a.second + b.second)
nested = pair(1, pair(p, pair("a", [1, 2])))
double = nested + nested
print double.first, double.second.first.both, double.second.second.first, double.second.second.second
% expect: 2[2, 4]aa[2, 4]

% A long sum stays linear in size.
sum_of = x -> x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x+x
print sum_of(1), sum_of(p).both                      % expect: 40[40, 80]

function [] = __kernel__ scale(dst : vec, src : vec, k, pos : int)
    dst[pos] = k * src[pos] + 1
end
scaled = zeros(3)
parallel_do(3, scaled, [1.0, 2.0, 3.0], 2, scale)
print scaled                                         % expect: [3, 5, 7]

reduction (a : mat, b : vec) -> a \ b = b ./ [a[0, 0], a[1, 1]]
print [[2, 0], [0, 4]] \ [2, 2]                      % expect: [1, 0.5]
