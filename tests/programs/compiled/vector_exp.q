% Vector exp is within 4 units in the last place over its whole range, and right beyond it.
function [] = __kernel__ raise(y : vec, x : vec, pos : int)
    y[pos] = exp(x[pos])
end

x = linspace(-87, 88.7, 20011)
y = zeros(numel(x))
parallel_do(numel(x), y, x, raise)
exact = exp(float64(x))
print max(abs(y - exact) ./ exact) < 4 * 2^-24    % expect: 1

edges = [-1/0, -200, -100, 0, 89, 1/0, 0/0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
parallel_do(16, y, edges, raise)
print y[0..6]                                     % expect: [0, 0, 3.8e-44, 1, inf, inf, nan]
