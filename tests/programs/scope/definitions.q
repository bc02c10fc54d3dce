% A second definition overloads the first, or replaces it from there on if its signature is the same.
print pick(1), pick("a")        % expect: firsttext

function r = pick(x : int)
    r = "first"
end
function r = pick(x : string)
    r = "text"
end
print pick(1)                   % expect: first
function r = pick(y : int)
    r = "second"
end
print pick(1), pick("a")        % expect: secondtext

for k = 0..1
    if k == 0
        function r = branch(x : int)
            r = "int"
        end
    else
        function r = branch(x : scalar)
            r = "scalar"
        end
    endif
    print branch(1)
end
% expect: int
% expect: scalar

function b = box(side)
    b = box(w:=side, h:=side)
end
type box : class
    w : int
    h : int
end
type crate : box
function r = width(self : box)
    r = self.w
end
function [] = main()
    width = crate(3).width()
    print width, box(4, 5).width()      % expect: 34
end
