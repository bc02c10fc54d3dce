% Array variables that a loop updates or replaces.
function p = orbit(steps)
    p = [1.0, 0]
    v = [0.0, 1]
    {!serial for}
    for k = 1..steps
        v = v - 0.125 * p
        p = p + 0.125 * v
    end
end

function x = relax(n)
    x = ones(n)
    {!serial for}
    for k = 1..5
        x = 0.5 * x + k
    end
end

% stats[cpu]: native_calls == 8
print orbit(2)    % expect: [0.95336914, 0.24804688]
print relax(6)    % expect: [8.09375, 8.09375, 8.09375, 8.09375, 8.09375, 8.09375]

% A new array leaves the other names of the old one alone.
sums = zeros(3)
start = sums
{!parallel for}
for k = 1..10
    sums = sums + k
end
print sums, start    % expect: [55, 55, 55][0, 0, 0]

% An update is in place only while it keeps the type and the size.
counts = vec[int](3)
first = counts
{!parallel for}
for k = 1..10
    counts += 0.5
end
print counts, first    % expect: [5, 5, 5][0, 0, 0]

power = eye(2)
{!parallel for}
for k = 1..10
    power *= [[1, 1], [0, 1]]
end
print power    % expect: [[1, 10], [0, 1]]

% A closure captures what the iteration before left.
function total = lagged(n)
    total = 0
    last = 0
    {!parallel for}
    for k = 1..n
        previous = () -> last
        total += previous()
        last = k
    end
end

print lagged(10)    % expect: 45

% A sum that starts as a number and becomes a vector, and an iterate that has two names.
function [] = smooth(colours)
    x = [4.0, 8]
    {!serial for}
    for k = 1..3
        acc = 0
        for j = 0..19
            acc += colours[j, :]
        end
        previous = x
        x = 0.5 * x + acc[0..1]
    end
    print x, previous    % expect: [35.5, 36][31, 32]
end

smooth(ones(20, 3))

% A call may change an operand that has been evaluated already.
function one = clear(v)
    v[0] = 9
    one = 1
end

{!serial for}
for k = 0..1
    v = [k, 1]
    print v + clear(v)
    % expect: [10, 2]
    % expect: [10, 2]
end

% The right side is computed before the index that it is stored at.
function first = overwrite(a)
    a[:] = 7
    first = 0
end

source = ones(100)
rows = zeros(2, 100)
{!serial for}
for k = 0..1
    rows[overwrite(source) + k, :] = 2 * source
end
print rows[:, 0]    % expect: [[2], [14]]

% A loop may recurse as deeply as the code around it.
function r = depth(n)
    r = n == 0 ? 0 : 1 + depth(n - 1)
end

{!serial for}
for k = 1..1
    print depth(30000)    % expect: 30000
end
