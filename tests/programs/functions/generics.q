% Type parameters are deduced from the arguments, or named in brackets.
function r = blank_like[T](m : mat[T])
    r = mat[T](size(m, 0), size(m, 1))
end
print type(blank_like(mat[uint8](2, 3))), " ", type(blank_like(zeros(2, 2)))    % expect: mat[uint8] mat

function r : T = halve[T](x : T)
    r = x / 2
end
print halve(7), " ", halve(7.0)    % expect: 3 3.5
print halve[scalar](7)             % expect: 3.5

function r = add[T](a : T, b : T)
    r = a + b
end
print add(1, 2.5), " ", add(2.5, 1)    % expect: 3.5 3.5

function [] = put[T](v : vec[T], x : T)
    v[0] = T(x) + 1
end
counts = vec[int](2)
put(counts, 2.9)
print counts    % expect: [3, 0]

function f = maker[T](sample : T)
    f = n -> vec[T](n)
end
print type(maker(int16(1))(4))    % expect: vec[int16]
