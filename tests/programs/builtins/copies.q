% copy shares what a container holds; deepcopy keeps its structure but shares nothing.
inner = zeros(2)
holder = object()
holder.first = inner
holder.rest = `inner, "text"'
holder.self = holder

shallow = copy(holder)
deep = deepcopy(holder)
shallow.extra = 1
inner[0] = 5
print shallow.first, deep.first, deep.rest   % expect: [5, 0][0, 0][[0, 0], "text"]
deep.first[1] = 7
print deep.rest[0], deep.self.first, inner   % expect: [0, 7][0, 7][5, 0]
print holder                                 % expect: object(first:=[5, 0], rest:=[[5, 0], "text"], self:=...)

cells = repmat(`inner, "b"', [2, 1])
print transpose(cells)                       % expect: [[[5, 0], [5, 0]], ["b", "b"]]

type point : class
    x : int
end
print copy(point(x:=3))                      % expect: point(x:=3)

% Neither copying nor printing a long chain exhausts the stack.
chain = null
for k = 1..100000
    link = object()
    link.next = chain
    chain = link
end
assert(deepcopy(chain) != chain && strfind(num2str(chain), "...") > 0)
