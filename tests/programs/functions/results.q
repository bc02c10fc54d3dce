% Several results, destructuring and parallel assignment.
function [lo, hi, span] = limits(v)
    lo = min(v)
    hi = max(v)
    span = hi - lo
end

[a, b] = limits([4, 9, 2])
[_, _, c] = limits([4, 9, 2])
print a, b, c, limits([7, 5])    % expect: 2975

relay = v -> limits(v)
[a, b] = relay([1, 8])
print a, b    % expect: 18

function v = pair()
    v = [5, 6]
end
[a, b] = pair()
[h, w] = size(zeros(3, 4))
print a, b, h, w    % expect: 5634

[name, weights] = `"mask", [1, 2]'
print name, weights    % expect: mask[1, 2]
[name, weights] = [weights, name]
print name, weights    % expect: [1, 2]mask

rows = [[1, 2, 3], [4, 5, 6]]
[top, bottom] = rows
print top, bottom    % expect: [1, 2, 3][4, 5, 6]

% Each value keeps its own type.
[n, x] = [1, 2.5]
print type(n), " ", type(x)    % expect: int scalar

v = [10, 20, 30]
[v[0], v[2]] = [v[2], v[0]]
o = object()
[o.p, o.q] = [v[0], v[2]]
print v, o.p, o.q    % expect: [30, 20, 10]3010

% A result may be a parameter, and one that nobody asks for need not be assigned.
function x = doubled(x)
    x = 2 * x
end
function [first, second] = lazy()
    first = 1
    return
    second = 2
end
print doubled(4), lazy()    % expect: 81

a = b = c = 7
print a + b + c, " ", (d = 2; d += 3; d * 2)    % expect: 21 10

% Integers that are asked for are what a variable or a result holds, even if it is written later.
function r : vec[uint8] = as_bytes(x)
    r = x
end
reals = [1.5, 300.0]
bytes : vec[uint8] = reals
bytes[0] = 7
print bytes, as_bytes(reals), reals    % expect: [7, 255][1, 255][1.5, 300]
