% command: check
% Code that nothing reaches is checked from its annotations.
type window : class
    low : scalar
    high : scalar
end

function r = width(w : window)
    r = w.hihg - w.low                   % warning: 9: a window has no field 'hihg'
    w.low = 0                            % warning: 10: the field 'low' is constant
end

function y = shift(x : mat, by)
    y = x + by[0] + offset               % warning: 14: 'offset' is not defined
    y += x.rows                          % warning: 15: a mat has no field 'rows'
end

function y = early()
    y = z                                % warning: 19: 'z' is used before it has a value
    z = 1
end

function y = silent(x)                   % warning: 23: returns without assigning its result 'y'
    print x
end

if false
    print nowhere                        % warning: 28: 'nowhere' is not defined
endif
% stderr: did you mean 'high'?
