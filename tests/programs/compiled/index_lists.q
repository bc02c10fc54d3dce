% Masks, lists and index matrices on the arrays of a kernel and of a compiled loop.
function [] = __kernel__ select(out : mat, m : mat, pos : int)
    row = m[pos, :]
    out[pos, 0] = sum(row[row > 10])
    out[pos, 1] = numel(m[m < pos])
    row[row > 10] = -1
    out[pos, 2] = sum(row)
    corners = row[[[0, 1], [5, 4]]]
    out[pos, 3] = corners[1, 0] + 100 * size(corners, 0)
    out[pos, 4] = sum(m[[true, false, true], pos])
    small = [1, 2, 3]
    small[[0, 0, pos]] += [10, 20, 30]
    out[pos, 5] = small[0]
    grid = zeros(2, 3)
    grid[:, :] += small
    out[pos, 6] = sum(grid)
end

m = reshape(float(0..17), [3, 6])
out = zeros(3, 7)
parallel_do(3, out, m, select)
print out[0, :]    % expect: [0, 0, 15, 205, 12, 31, 72]
print out[1, :]    % expect: [11, 1, 39, 199, 14, 21, 112]
print out[2, :]    % expect: [87, 2, -6, 199, 16, 21, 112]

% stats[cpu]: native_calls == 3
ring : vec'circular = zeros(3)
{!serial for}
for k = 0..1
    ring[k..k + 4] += [1, 2, 3, 4, 5]
    m[:, :] -= m[k, :]
end
print ring, sum(m)    % expect: [7, 9, 8]0

% Nothing is stored unless every index is in range.
v : vec'checked = zeros(6)
try
    {!serial for}
    for k = 4..7
        v[[0, 1, k, 2]] = k
    end
catch message
    print v, " ", message    % expect: [5, 5, 5, 0, 4, 5] index 6 is out of range for 6 elements
endtry
{!serial for}
for k = 0..1
    v[0] = v[1 / k - 1]
    % error: 47: index inf is out of range for 6 elements
end
