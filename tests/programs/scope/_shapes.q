import "_base.q"
import "imports.q"
print "shapes"
type square : class
    side : int
end
function r = area(self : square)
    r = self.side^2
end
function r = label(x : int)
    r = "library"
end
function r = label(x : string)
    r = "library text"
end
function r = describe()
    r = strcat(label(1), unit)
end
function [] = main()
    error("an imported main must not run")
end
