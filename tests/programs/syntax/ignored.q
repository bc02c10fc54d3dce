% What is unknown but harmless draws a warning, and the program still runs.
{!no_such_thing size=3}         % warning: 2: unknown attribute
#pragma once                    % warning: 3: unknown pragma
{!parallel for}                 % warning: 4: no loop follows
a : vec'mirorr = [1, 2]         % warning: 5: unknown modifier
b : scaler = 3                  % warning: 6: not a known type
print a, b                      % expect: [1, 2]3
% stderr: did you mean 'mirror'?
% stderr: did you mean 'scalar'?
