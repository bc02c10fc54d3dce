% devices: interp
function [] = __kernel__ inner(row : int, pos : int)
    assert(row + pos < 4)    % error: 3
end

parallel_do([2, 3], __kernel__ (pos : ivec2) -> serial_do(3, pos[1], inner))
% stderr: in the thread at position 2, launched from position [0, 2]
% stderr: in 'inner', launched from here
