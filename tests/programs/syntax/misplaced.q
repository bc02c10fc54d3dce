% Faults that the grammar lets through, and the resolver reports.
% command: check
a = zeros(3)
n = 2
a(1) = 5                        % error: 5: cannot be assigned to
print sum(1:n)                  % error: 6: 'n' is not a type
print a{1}                      % error: 7: braces do not index
break                           % error: 8: outside any loop
f = (x, x) -> x                 % error: 9: used twice
print f(x:=1, 2)                % error: 10: cannot follow a named one
let y = 2                       % error: 11: expected a type or a keyword
b : cube{17}                    % error: 12: not a type
type loop : vec[loop]           % error: 13: contains itself
type node : class
    next : node                 % error: 15: cannot contain itself
end
