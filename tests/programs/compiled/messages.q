% Messages show the values of the first position that fails.
function [] = __kernel__ guard(m : mat'checked, shift : int, pos : ivec2)
    x = m[pos[0], pos[1] + (pos[1] == 2) * shift]
    assert(shift == 0 || pos[1] < 5, "shifted by %d", shift)
    assert(x < 12.5, "%g at %d is too large", x / 4, pos)
end

m = reshape(float(0..19), [2, 10])
for shift = [0, 20]
    try
        parallel_do(size(m), m, shift, guard)
    catch message
        print message
        % expect: assertion failed: 3.25 at [1, 3] is too large
        % expect: index [0, 22] is out of range for a 2x10 array
    endtry
end

function [] = __kernel__ refuse(z : cvec, pos : int)
    if pos > 8
        error("%s, %s and %s", z[pos], int64(pos) * 1000000000, pos > 9 ? 0.5 : 16777217)
        % error: 21: 9+0.5i, 9000000000 and 16777217
    endif
end

parallel_do(12, complex(0..11, 0.5), refuse)
