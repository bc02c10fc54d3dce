% Adding rows into computed places runs in parallel, and loses nothing.
% stats[cpu]: launches == 1
points = ones(100000, 3)
sums = zeros(4, 3)
counts = vec[int](4)
for i = 0..size(points, 0)-1
    k = mod(i, 2)
    sums[k, :] += (k + 1) * points[i, :]
    counts[k] += 1
end
print sums[0..2, 2], counts    % expect: [[50000], [100000], [0]][50000, 50000, 0, 0]
