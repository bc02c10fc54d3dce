% Rules and meta functions that cannot mean anything.
reduction x -> x = 1                    % error: 2: lone variable
reduction (x, y) -> f(x) = y            % error: 3: 'y' is not in the pattern
reduction x -> f(y -> x) = 1            % error: 4: cannot contain a lambda
reduction (x = 1) -> f(x) = 1           % error: 5: only a name
print $evaluate(1)                      % error: 6: no meta function
print $subs(1, 2)                       % error: 7: not called as it should be
print $specialize(sin, 1)               % error: 8: cannot be specialised
function [] = inner(factor)
    reduction x -> scaled(x) = factor * x   % error: 10: local name 'factor'
end
