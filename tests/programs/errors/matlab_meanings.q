% Forms that are valid here, but do not mean what they do in MATLAB.
tic                             % warning: 2: names a function, but does not call it
% stderr: write 'tic()'
print [1 -2]                    % warning: 4: not the sign of a new element
% expect: [-1]
v = [1, 2, 3]
v[3] = 4                        % error: 7: index 3 is out of range
% stderr: one less than the size, and a store does not make an array grow
