% The standard library is not visible until a module of it is imported.
print horzcat([1], [2])         % error: 2: 'horzcat' is not defined
% stderr: add 'import "system.q"'
