function r = blur(x, radius = 1)
    r = x
end

print blur(1, raduis:=2)    % error: 5: no parameter named 'raduis'
% stderr: did you mean 'radius'?
