% An unknown name is an error only when it is reached.
radius = 2
if radius < 0
    print nowhere
endif
print "reached"                 % expect: reached
print raduis                    % error: 7: 'raduis' is not defined
% stderr: did you mean 'radius'?
