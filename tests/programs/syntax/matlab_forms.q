% More of MATLAB's forms, each answered with the one that works here.
% command: check
row = m(1, :)                   % error: 3: found ':'
% stderr: as in 'a[0, :]'
last = m(2, end - 1)            % error: 5: 'end' is not an index
clear all                       % error: 6
% stderr: this command is not needed here
switch last                     % error: 8
% stderr: write 'match x with'
global g                        % error: 10
% stderr: functions can read top-level variables
