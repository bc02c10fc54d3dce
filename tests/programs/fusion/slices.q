% Slices, ranges in variables, transposes and broadcasts fuse, and stores go straight to their target.
n = 40
u = reshape(float(0..n*n-1), [n, n])
v = zeros(n, n)
I = 1..n-2
J = 1..n-2
across = u[I, J+1] - u[I, J-1]
down = u[I+1, J] - u[I-1, J]
v[I, J] = across + 10 * down
print v[0, 0], " ", v[1, 1], " ", v[38, 38], " ", v[38, 39]     % expect: 0 802 802 0

flux = u[:, 1..n-1] .* u[:, 1..n-1] - 1
change = flux[:, 1..n-2] - flux[:, 0..n-3]
print size(change), change[0, 0], " ", change[1, 37]            % expect: [40, 38]3 157

row = float(0..n-1)
table = transpose(u) - n * row + repmat(row, [n, 1])
print table[3, 5], " ", table[39, 0]                            % expect: 8 39
columns = sum(u .* (u < 80), 0)
print size(columns), columns[1], " ", columns[39]               % expect: [1, 40]42 118
rows = max(u - 2 * row, [], 1)
print size(rows), rows[2, 0]                                    % expect: [40, 1]80

rgb = cube[uint8](20, 30, 3)
rgb[:, :, :] = 100 * ones(20, 30, 3) + 100 * reshape(mod(0..1799, 3), [20, 30, 3])
print rgb[19, 29, :], sum(rgb + 0)                              % expect: [100, 200, 255]333000
grey = 0.5 * rgb[:, :, 0] + 0.25 * rgb[:, :, 1]
print size(grey), grey[19, 29]                                  % expect: [20, 30]100

% stats[cpu]: launches >= 8
