function r = forever(n : int)
    r = n
    r += forever(n + 1)    % error: 3: recursion is too deep
end

print forever(0)
% stderr: more calls are not shown
% devices: interp cpu auto build
