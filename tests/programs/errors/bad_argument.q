% A bad argument is reported at the call.
function r = area(side : scalar)
    r = side * side
end

print area("wide")    % error: 6: argument 'side' of 'area'
