% Default, named, variadic and spread arguments, and how annotations convert them.
function y = affine(x, gain = 2, offset = gain + 1)
    y = gain * x + offset
end

print affine(1)                         % expect: 5
print affine(1, 10)                     % expect: 21
print affine(1, offset:=0)              % expect: 2
print affine(offset:=1, x:=5, gain:=3)  % expect: 16

% A default is made afresh for each call.
function n = bump(counts = [0, 0])
    counts[0] += 1
    n = counts[0]
end
print bump(), bump()    % expect: 11

function s = tally(tag, ...items)
    s = sprintf("%s:%d", tag, numel(items))
end
function s = relay(...items)
    s = tally("relayed", ...items)
end
print tally("none")                 % expect: none:0
print tally("some", 1, "a", [2, 3]) % expect: some:3
print relay(1, 2)                   % expect: relayed:2
print relay()                       % expect: relayed:0
print affine(...[1, 10, 100])       % expect: 110
print max(...`3, 4')                % expect: 4

function s = many(a, b, c, d, e, f, g, h, i)
    s = a + b + c + d + e + f + g + h + 100 * i
end
print many(1, 2, 3, 4, 5, 6, 7, 8, 9)    % expect: 936
print many(...(1..9))                    % expect: 936

function r = whole(n : int)
    r = n
end
function r : int = halve(x)
    r = x / 2
end
function r = corner(p : ivec2)
    r = p
end
print whole(2.9), " ", whole(-2.9), " ", halve(7)    % expect: 2 -2 3
print corner([1.5, 2.5])                             % expect: [1, 2]

% Stores reach the caller; rebinding does not.
function [] = fill(v : vec, w)
    v[0] = 0.5
    w = zeros(2)
    w[0] = 9
end
a = [1, 2]
b = [3, 4]
fill(a, b)
print a, b    % expect: [0.5, 2][3, 4]

% A parameter has the access mode of its own declaration.
function r = peek(v : vec'clamped)
    same = v
    inner = () -> v[-1]
    r = [same[9], inner()]
end
function r = plain(v)
    r = v[9]
end
ring : vec'circular = [1.0, 2.0, 3.0]
print peek(ring)    % expect: [3, 1]
try
    plain(ring)
catch
    print "checked"    % expect: checked
end
