% An array expression is one kernel, and makes no array but its result.
% stats[cpu]: launches == 6
% stats[cpu]: arrays_allocated == 4
x = linspace(0, 999, 1000)
z = ones(1000)
y = 2 * x + z .* (x > 499)
print y[499], " ", y[500], " ", numel(y)    % expect: 998 1001 1000
print sum(x .* z)                           % expect: 499500
print max(abs(z - x))                       % expect: 998
print any(y == 1001), all(y - x >= x + z)   % expect: 10
halves = int(x / 2) - 3
print halves[999], " ", type(halves[0])     % expect: 496 int
