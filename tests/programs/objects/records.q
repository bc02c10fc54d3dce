% Objects and cells are shared, hold anything, and are freed even in long chains.
a = object()
b = a
b.n = 1
a.inner = object()
a.inner.v = zeros(2)
b.inner.v[1] = 4
a.gain : int = 2.5
print a.n, a.inner.v, a.gain    % expect: 1[0, 4]2
print a == b, a == object()     % expect: 10

% A field that holds a function is called without the object.
a.twice = x -> 2 * x
print a.twice(4)    % expect: 8

% Any function can be called as a method.
function r = scaled(self, by)
    r = self.n * by
end
print a.scaled(7), [1, 2, 3].sum()    % expect: 76

c = cell(2, 2)
c[0, 1] = `1, `"deep", [1, 2]''
c[0, 1][1][1][0] = 9
print c[0, 1][1][1]    % expect: [9, 2]

head = null
for k = 1..200000
    link = object()
    link.rest = head
    head = link
end
print head.rest != null    % expect: 1
link = 0
head = 0

a.self = a
print a.self.self.n    % expect: 1

% An empty cell is null, however it is reached.
[first, _] = cell(2)
for item = cell(1)
    print first, " ", item, " ", (x -> x)(...cell(1))    % expect: null null null
end
