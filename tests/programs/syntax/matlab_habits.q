% One run reports every fault, each with the form that would work.
% command: check
for k = 1:n                     % error: 3: found ':'
    b = a'                      % error: 4: the apostrophe is not an operator
end
m = [1 2 3]                     % error: 6: expected ',' between elements
m = [1, 2; 3, 4]                % error: 7: ';' does not separate rows
print 'text'                    % error: 8: a string needs double quotes
if ~done                        % error: 9: unexpected '~'
    last = v[end]               % error: 10: 'end' is not an index
endif
ok = a & b                      % error: 12: unexpected '&'
n++                             % error: 13: unexpected '++'
if a
else if b                       % error: 15: this 'if' is never closed
endif
% stderr: write 'elseif'
% stderr: a range is written 'first..last'
% stderr: write 'transpose(a)'
% stderr: [[1, 2], [3, 4]]
% stderr: v[numel(v) - 1]
