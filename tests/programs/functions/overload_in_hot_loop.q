% An overload that a hot loop defines joins those from before the loop.
function y = total(n)
    function y = f(a : int)
        y = 1
    end
    y = 0
    for k = 1..n
        function y = f(a : scalar)
            y = 2
        end
        y += f(k)
    end
end
print total(200000)    % expect: 200000

% Likewise in a function that a compiled loop calls.
sums = 0
for k = 1..100000
    sums += total(3)
end
print sums             % expect: 300000
