% Prefix sums run in parallel, whether the total is read after its update or before it.
% stats[cpu]: launches == 3
% stats[cpu]: native_calls == 1
n = 200003
v = mod(0..n-1, 7)

inclusive = zeros(n)
total = 5.0
for i = 0..n-1
    total += v[i]
    inclusive[i] = total
end
print inclusive[0], " ", inclusive[100000], " ", inclusive[n-1], " ", total   % expect: 5 300005 600011 600011

offsets = vec[int](n)
next = 0
largest = 0
for i = n-1..-1..0
    offsets[i] = next
    next = next - 2 * v[i]
    largest = max(largest, v[i])
end
print offsets[n-1], " ", offsets[n-2], " ", offsets[1], " ", next, " ", largest   % expect: 0 -10 -1200010 -1200012 6

% In place, since each element is read before it is written.
carry = 0
for i = 0..n-1
    carry += v[i]
    v[i] = carry
end
print v[7], " ", v[n-1]     % expect: 21 600006

% This total feeds its own term, so it is no prefix sum.
level = 0
for i = 0..n-1
    level += mod(level + i, 3)
    offsets[i] = level
end
print offsets[0..4]         % expect: [0, 1, 1, 2, 2]
