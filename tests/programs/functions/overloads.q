% The overload with the best fit is called, the latest of equals, and else the built-in.
function s = kind(x : int)
    s = "int"
end
function s = kind(x : scalar)
    s = "scalar"
end
function s = kind(x : mat)
    s = "mat"
end
function s = kind(x : cube)
    s = "cube"
end
function s = kind(x)
    s = "other"
end
function s = kind(x, y)
    s = "two"
end
function s = kind(x, ...rest)
    s = "several"
end
print kind(1), " ", kind(1.5), " ", kind("a")              % expect: int scalar other
print kind(zeros(2, 2)), " ", kind(zeros(2, 2, 2))         % expect: mat cube
print kind(1, 2), " ", kind(1, 2, 3)                       % expect: two several

function s = tie(a : int, b)
    s = "first"
end
function s = tie(a, b : int)
    s = "second"
end
print tie(1, 1), " ", tie(1, "b")    % expect: second first

function r = max(a, b, c)
    r = max(max(a, b), c)
end
print max(1, 5, 3), max(1, 2), max([7, 4])    % expect: 527

function r = abs(text : string)
    r = "|" + text + "|"
end
print abs("x"), abs(-3)    % expect: |x|3

% A definition that runs again replaces itself, and keeps the others.
function r = local_overloads()
    function y = f(a)
        y = -a
    end
    r = 0
    for k = 1..3
        function y = f(a, b)
            y = k * a * b
        end
        r += f(1, 10) + f(1)
    end
end
print local_overloads()    % expect: 57

% An inner function adds to the outer ones of its name.
function r = inner_and_outer()
    function s = tie(a, b, c)
        s = "inner"
    end
    r = tie(1, 2, 3) + " " + tie(1, 1)
end
print inner_and_outer()    % expect: inner second
