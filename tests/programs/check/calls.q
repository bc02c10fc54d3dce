% command: check
% Calls and launches that are certain to fail.
function y = blur(x : mat, radius = 1)
    y = x * radius
end

function y = soft(x : scalar)
    y = x
end

function y = soft(x : cube)
    y = x
end

function y = forgetful(x)
    z = x
end

function y = first(v)
    y = v[0]                             % warning: 20: cannot index a scalar
end

function [] = __kernel__ fill(m : mat, pos : ivec2)
    print pos                            % warning: 24: kernel and device code cannot call 'print'
end

m = zeros(2, 2)
blur()                                   % warning: 28: 'blur' is given no argument for 'x'
blur(m, 1, 2)                            % warning: 29: takes at most 2 arguments, but is given 3
blur(m, raduis:=2)                       % warning: 30: no parameter named 'raduis'
blur(m, x:=m)                            % warning: 31: twice
blur("photo.png")                        % warning: 32: expected mat, but found a string
soft("loud")                             % warning: 33: no form of 'soft' takes a string
print sqrt(1, 2)                         % warning: 34: sqrt takes 1 argument, but got 2
print forgetful(1)                       % warning: 35: returns without assigning its result 'y'
fill(m)                                  % warning: 36: 'fill' is a kernel
parallel_do(size(m), m, blur)            % warning: 37: 'blur' is not a kernel
parallel_do(size(m), m, fill)

% One warning serves both of the calls that fail.
print first([1, 2]), first(0.5), first(1.5)
% stderr: did you mean 'radius'?
% stderr: with the arguments of this call
