% Arrays that come out of objects and cells fuse, and their loops run in parallel.
% stats[cpu]: launches == 6
% stats[cpu]: native_calls == 0
job = object()
job.a = ones(300, 40)
mixed = `"label", job.a, zeros(300, 40)'
levels = cell(3)
levels[0] = ones(300, 40)
levels[1] = zeros(300, 40)
levels[2] = levels[1]

print sum(job.a .* mixed[1])                    % expect: 12000
mixed[2][:, :] = 3 * mixed[1] + job.a
print mixed[2][299, 39]                         % expect: 4

function [] = refine(levels, k)
    for i = 0..299
        for j = 0..39
            levels[k][i, j] = levels[k - 1][i, j] + i
        end
    end
end
refine(levels, 1)
print sum(levels[1] - levels[0])                % expect: 1794000

for i = 0..299
    for j = 0..39
        mixed[2][i, j] = mixed[1][i, j] * j
    end
end
print max(mixed[2] + 1)                         % expect: 40

% There is no cell 3.
refine(levels, 3)
% error: 19: out of range
