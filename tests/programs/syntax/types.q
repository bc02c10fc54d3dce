% Every way to write a type, and what a declaration does.
type pixels : cube[uint8]
type pair : class
    first : later
    second = 7
endtype
type later : mutable class
    next : ^later
end
type stack[T] : dynamic class
    items : vec[T]
end

function r : scalar = apply(f : [scalar -> scalar], g : [(int, mat(2,2)) -> ()] = null, h : function = null)
    r = f(2)
end

function r = ends(a : vec' clamped'hwtex_const, n : int'unchecked, b : 'circular)
    r = [a[n], b[n]]
end

function r = blank_like[T](m : mat[T])
    make = n -> vec[T](n)
    r = make(numel(m))
end

function r = count(tag, ...items)
    r = numel(items)
end

function r = scaled(x, by = 2, plus : int = 0)
    r = x * by + plus
end

assert(type(pixels(1, 2, 3), "cube[uint8]") && type(pixels(1, 2, 3), pixels))
assert(type(vec[vec[int]](2), "vec[??]") && !type(1.5, "int") && type(later(), later))
assert(all(size(cube{4}[int](1, 2, 3, 4)) == [1, 2, 3, 4]) && numel(vec[??](3)) == 3)
assert(pair(first:=later()).second == 7 && stack[int](items:=[1, 2]).items[1] == 2)
print ends([1, 2, 3], 3, [4, 5, 6])             % expect: [3, 4]
assert(type(blank_like(mat[uint8](2, 3)), "vec[uint8]"))
print count("a"), count("a", 1, 2), count(...`1, "b", 3')       % expect: 022
print scaled(3, plus=1), scaled(3, by:=3), scaled(2.5 : int)    % expect: 794
print apply(x -> x / 4)                         % expect: 0.5

int total = 7 / 2
n : int = 5.9
n = n / 2
print total, n                                  % expect: 32
k : int
p : ivec2
q : mat2x3
print k, p, size(q)                             % expect: 0[0, 0][2, 3]
buf : vec'circular
buf = [1, 2, 3]
print buf[4]                                    % expect: 2
buf : vec'clamped
print buf[4]                                    % expect: 3
cfg = object()
cfg.gain : int = 2.5
print cfg.gain                                  % expect: 2
