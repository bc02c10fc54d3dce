% command: check
% Operators, indices and shapes that are certain to fail.
m = zeros(3, 4)
v = [1, 2, 3]
print "size " + 3                        % warning: 5: cannot apply '+' to a string and an int
print 1i < 2                             % warning: 6: cannot apply '<' to a cscalar and an int
print m + ones(3, 5)                     % warning: 7: a 3x4 mat and a 3x5 mat do not match
print m * m                              % warning: 8: cannot multiply a 3x4 mat by a 3x4 mat
print m ^ 2                              % warning: 9: cannot apply '^'
print [v, 4]                             % warning: 10: must have one shape
print m[1, 2, 3]                         % warning: 11: a 3x4 mat takes 2 indices, but this has 3
print m[5]                               % warning: 12: takes 2 indices, but this has 1
print m["left", 0]                       % warning: 13: an index must be a real number
print v[0][0]                            % warning: 14: cannot index an int
print sin[0]                             % warning: 15: cannot index a function
print v(1)                               % warning: 16: 'v' is a 3-element ivec, not a function
m[0, :] = v                              % warning: 17: cannot store a 3-element ivec into a slice
m[0, 0] = "zero"                         % warning: 18: cannot store a string
[a, b] = v                               % warning: 19: 2 targets cannot be assigned
print reshape(m, 5, 5)                   % warning: 20: cannot reshape a 3x4 mat into a 5x5 mat
% stderr: as in v[0]
