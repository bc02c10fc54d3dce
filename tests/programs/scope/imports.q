% Each file loads once, even in a cycle, and its names are visible through any chain of imports.
import "_shapes.q"              % expect: base
import "_shapes.q"              % expect: shapes
import "C:\work\old\_strips.q"
import "Quasar.UI.dll"
import "imboundary.q"

function r = label(x : int)
    r = "mine"
end

function [] = main()
    print deep(), unit                          % expect: 7 mm
    print square(3).area(), strip(4).area()     % expect: 94
    print label(1), ", ", label("a")            % expect: mine, library text
    print describe()                            % expect: library cm
    print horzcat([1], [2])                     % expect: [1, 2]
end
unit = " mm"
