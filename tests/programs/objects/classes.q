% Constructors, methods, and the three kinds of class.
type point : class
    x : scalar
    y : scalar
end

type body : mutable class
    name : string
    mass : int
    at : vec2
    trail : vec
    next : ^body
end

type bag : dynamic class
    size : int
end

p = point(3, 4)
q = point(y:=1)
print p.x, p.y, q.x, q.y    % expect: 3401

b = body()
print "[", b.name, "]", b.mass, b.at, numel(b.trail), b.next == nullptr    % expect: []0[0, 0]01
b.mass = 2.9
b.at[1] = 5
print b.mass, b.at    % expect: 2[0, 5]

% A user's constructor comes before a built-in one that would leave fields out.
function b = body(mass : scalar)
    b = body(name:="made", mass:=2 * mass)
end
print body(4).name, body(4).mass    % expect: made8

% One that names the fields does not call itself.
type span : class
    lo : int
    hi : int
end
function s = span(lo : int, hi : int)
    s = span(lo:=min(lo, hi), hi:=max(lo, hi))
end
print span(5, 2).lo    % expect: 2

function r = weight(self : body)
    r = self.mass + (self.next == nullptr ? 0 : self.next.weight())
end
function r = weight(self : point)
    r = self.x
end
b.next = body(5)
print b.weight(), " ", p.weight()    % expect: 12 3

g = bag(1)
g.extra = "added"
print g.size, g.extra    % expect: 1added

% A field that is not a pointer has an instance of its own.
type pair : mutable class
    own : body
    borrowed : ^body
end
both = pair(b, b)
b.mass = 100
print both.own.mass, " ", both.borrowed.mass    % expect: 2 100

function [] = refuse(action)
    try
        action()
        print "allowed"
    catch
        print "refused"
    end
end
refuse(() -> p.x = 1)           % expect: refused
refuse(() -> b.colour = 1)      % expect: refused
refuse(() -> b.mass = "heavy")  % expect: refused
refuse(() -> b.next.next.mass)  % expect: refused
refuse(() -> point(1, 2, 3))    % expect: refused
