import "math.h"
y = zeros(4)
function [] = __kernel__ fill(y : vec, pos : int)
    y[pos] = cbrt(pos)    % error: 4: cannot call 'cbrt'
end
parallel_do(4, y, fill)
