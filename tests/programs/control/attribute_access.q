% Inside a loop with an explicit attribute, an array of numbers with no mode is 'safe.
function r = at(v, k)
    r = v[k]
end

function [] = fails(action)
    try
        action()
        print "no error"
    catch message
        print strfind(message, "out of range") >= 0 ? "out of range" : message
    endtry
end

n = 40
v = float(1..n)
sums = zeros(n)
{!parallel for}
for k = 0..n-1
    sums[k] = v[k - 1] + v[k + 1]
end
print sums[0], " ", sums[1], " ", sums[n - 1]   % expect: 2 4 39

% Stores and updates outside are dropped, also in inner loops and through a position.
m = zeros(n, n)
#pragma force_parallel
for i = -1..n
    for j = -1..n
        m[i, j] = 1
        m[[i, j]] += 2
    end
end
print sum(m)                                    % expect: 4800

total = 0.0
{!serial for}
for k = 0..n-1
    next = j -> v[j + 1]
    total += sum(v[k-1..k+1]) + next(k) + m[0, 0, 1]
end
print total                                     % expect: 3238

k = 0
#pragma force_serial
while v[k] > 0
    k += 1
end
print k                                         % expect: 40

% A declared mode still holds.
ring : vec'circular = v
{!serial for}
for k = 0..0
    total = ring[k - 1]
end
print total                                     % expect: 40

function [] = declared(strict : vec'checked)
    {!serial for}
    for k = 0..40
        x = strict[k]
    end
end

function [] = called(w)
    {!parallel for}
    for k = 0..40
        x = at(w, k)
    end
end

function [] = in_the_range(w)
    {!serial for}
    for k = 0..w[40]
    end
end

function [] = of_cells(c)
    {!serial for}
    for k = 0..2
        x = c[k]
    end
end

function [] = interpreted(w)
    {!interpreted for}
    for k = 0..40
        x = w[k]
    end
end

fails(() -> declared(v))                        % expect: out of range
fails(() -> called(v))                          % expect: out of range
fails(() -> in_the_range(v))                    % expect: out of range
fails(() -> of_cells(`v, v'))                   % expect: out of range
fails(() -> interpreted(v))                     % expect: out of range

long = zeros(200000)
for k = 0..numel(long)-1
    long[k] = v[k]                              % error: 100: index 40 is out of range
end
% stats[cpu]: launches >= 2
% stats[cpu]: native_calls >= 2
