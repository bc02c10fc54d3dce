a = [4, 5, 6]
print a(1)    % error: 2: not a function
% stderr: as in a[0]
