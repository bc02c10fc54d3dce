% A literal keeps all its digits beside a 64-bit value, or when it is converted to one.
function r = same(x : float64, y : float64 = 0.1)
    r = x - y
end
one = float64(1)
print one * 0.1          % expect: 0.1
print 0.1 * one + 0.2    % expect: 0.30000000000000004
print one * pi           % expect: 3.141592653589793
print same(0.1)          % expect: 0
wide : float64 = -0.1
wide += 0.3
print wide               % expect: 0.19999999999999998
wide = 0.7
print wide               % expect: 0.7
v = vec[float64](2)
v[0] = 0.1
v[1] += 0.2
print v, max(v, 0.15)    % expect: [0.1, 0.2][0.15, 0.2]

% Through a variable it is a scalar.
tenth = 0.1
print one * tenth        % expect: 0.10000000149011612
