function r = inner(v)
    r = v[5]    % error: 2
end

function r = outer(v)
    r = inner(v) + 1
end

print "before"    % expect: before
outer([1, 2])
% stderr: call_chain.q:6:9: note: in 'inner', called from here
% stderr: call_chain.q:10:1: note: in 'outer', called from here
