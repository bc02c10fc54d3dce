import "./_base.q"
type strip : class
    span : int
end
function r = area(self : strip)
    r = self.span
end
