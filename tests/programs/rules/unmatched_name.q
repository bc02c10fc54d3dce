% A name that only rules define fails where none of them fits.
reduction (v : vec) -> head(v) = v[0]
first = x -> head(x)   % error: 3: 'head' is not defined
print first([4, 5])    % expect: 4
print first("text")
% stderr: none of them matches
