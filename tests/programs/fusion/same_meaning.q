% Fusion changes nothing that a program can see.
n = 1000
x = float(0..n-1)
alias = x
x = x * 2 + 1
print alias[3], " ", x[3]                       % expect: 3 7
alias = x
x += x .* x
print alias[3]                                  % expect: 56

% The right side comes first, whatever overlaps.
x = float(0..n-1)
x[1..n-1] = x[0..n-2] * 2 + 0
print x[1], " ", x[2], " ", x[999]              % expect: 0 2 1996
x = x[n-1..-1..0] + x - 1
print x[0], " ", x[999]                         % expect: 1995 1995
x = x / max(x) - x[0]
print x[0]                                      % expect: -1994

% A value that is used later is kept.
kept = alias + 1
other = kept * 2
print kept[0], " ", other[0]                    % expect: 3 6

% Integers stay exact, and an array that was made of them can still take a fraction.
k = 0..n-1
print sum(k * 2000000 + 1)                      % expect: 999000001000
m = k * 2 + 1
m[:] = m / 2 + 0
print m[1], " ", mean(k * 2 + 0)                % expect: 1.5 999
print sum(k * 1i + 1), " ", min(0 / (k - 5) + 3)    % expect: 1000+499500i 3

% A reduction inside a larger statement, or with two results, still sees the statements before it.
count = numel(k)
print sum(k + count) / 2                        % expect: 749750
distance = abs(k - 700)
[least, place] = min(distance + 1)
print least, " ", place                         % expect: 1 700

% An error comes from the right line, and stores nothing.
y = zeros(n)
try
    y[:] = x[k + 1] * 2 + 1
catch problem
    print problem                               % expect: index 1000 is out of range for 1000 elements
endtry
print sum(y)                                    % expect: 0
short = ones(n - 1)
t = x + 1
print sum(t .* short)
% error: 50: size
