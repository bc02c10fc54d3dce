% The opener takes the blame, even where an inner block has borrowed the outer one's `end`.
% command: check
x = max(1, 2                    % error: 3: this '(' is never closed
if x > 0
    for k = 0..3                % error: 5: this 'for' is never closed
        print "open             % error: 6: this string is never closed
endif
else                            % error: 8: belongs to no open 'if'
while x > 0
endif                           % error: 10: 'endif' cannot close a 'while'
function y = f(x)
    if x > 0                    % error: 12: this 'if' is never closed
        y = 1
end
