% Threads that take different paths, on enough positions to fill several vectors and a remainder.
function n = __device__ collatz(start : int)
    n = 0
    while start != 1
        start = mod(start, 2) == 0 ? int(start / 2) : 3 * start + 1
        n += 1
    end
end

function r = __device__ wander(k : int)
    r = 0
    for i = 0..k
        if mod(i, 3) == 0
            continue
        elseif r > 40
            break
        endif
        repeat
            r += 2
        until mod(r, 3) == 0
    end
    match mod(k, 4) with
    | 0 -> r = -r
    | 1 -> return
    | _ -> r += 1000
    end
    r += i
end

function r = __device__ triangular(k : int)
    r = k == 0 ? 0 : k + triangular(k - 1)
end

function [] = __kernel__ paths(out : mat[int], pos : int)
    out[pos, 0] = collatz(pos + 1)
    if mod(pos, 5) == 4
        return
    endif
    out[pos, 1] = wander(pos)
end

n = 101
out = mat[int](n, 2)
parallel_do(n, out, paths)
print out[26, 0], " ", sum(out[0..99, 0])            % expect: 111 3142
assert(out[0..5, 1] == transpose([0, 6, 1014, 1015, 0, 24]))
for k = 0..n-1
    assert(out[k, 1] == (mod(k, 5) == 4 ? 0 : wander(k)))
end
print triangular(100)    % expect: 5050

z = cvec(3)
parallel_do(3, __kernel__ (pos : int) -> z[pos] = (pos + 1i) * conj(2 + 1i))
assert(z == [1 + 2i, 3 + 1i, 5])

% serial_do visits the positions in row-major order.
order = zeros(40, 50)
clock = zeros(1)
function [] = __kernel__ stamp(pos : ivec2)
    order[pos] = clock[0]
    clock[0] = clock[0] + 1
end
serial_do(size(order), stamp)
assert(reshape(order, 2000) == (0..1999))
