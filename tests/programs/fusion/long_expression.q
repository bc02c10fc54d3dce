% An expression too large for one kernel is split into several.
% stats[cpu]: launches == 3
x = ones(100)
z = linspace(0, 99, 100)
y = x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x +
    z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x + z + x
print y[0], " ", y[99]    % expect: 61 6001
