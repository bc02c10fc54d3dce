% The messages of run-time errors say what was found.
function [] = attempt(action)
    try
        action()
        print "no error"
    catch message
        print message
    end
end

function r = two(a, b = 1)
    r = a
end
function [] = nothing()
end
function r = forgetful()
end
function [a, b] = pair()
    [a, b] = [1, 2]
end
function r = either(x : int)
    r = 1
end
function r = either(x : mat)
    r = 2
end
function [] = loop_over(x)
    for k = x
    end
end
function r = maybe(c)
    if c
        x = 1
    endif
    r = x
end
function [] = __kernel__ touch(v : vec, pos : int)
    v[pos] = 1
end
v = [1.0, 2.0, 3.0]
m = zeros(2, 2)

attempt(() -> two())                 % expect: 'two' is given no argument for 'a'
attempt(() -> two(1, 2, 3))          % expect: 'two' takes at most 2 arguments, but is given 3
attempt(() -> two(1, c:=2))          % expect: 'two' has no parameter named 'c'
attempt(() -> two(1, a:=2))          % expect: 'two' is given the argument 'a' twice
attempt(() -> sqrt(x:=2))            % expect: 'sqrt' takes no named arguments, but is given 'x'
attempt(() -> two(...5))             % expect: '...' spreads a vector, but this is an int
attempt(() -> either("a"))           % expect: no form of 'either' takes a string
attempt(() -> 1 + nothing())         % expect: this call gives no value
attempt(() -> 1 + forgetful())       % expect: 'forgetful' returns without assigning its result 'r'
attempt(() -> [a, b, c] = pair())    % expect: 'pair' has 2 results, but 3 are asked for
attempt(() -> [a, b] = 5)            % expect: 2 targets cannot be assigned from an int
attempt(() -> maybe(false))          % expect: 'x' is used before it has a value
attempt(() -> loop_over("text"))     % expect: 'for' runs over a range or a vector, but this is a string
attempt(() -> (5).size_of)           % expect: an int has no field 'size_of'
attempt(() -> m[0, :][1] = 5)        % expect: a slice is a copy, so this store would be lost
attempt(() -> touch(v, 0))           % expect: 'touch' is a kernel, which cannot be called
attempt(() -> parallel_do(3, touch)) % expect: 'touch' is given no argument for 'v'
attempt(() -> parallel_do(3, 1, two))          % expect: 'two' is not a kernel, so it cannot be launched
attempt(() -> parallel_do(touch, v, 3))        % expect: the last argument of a launch must be a kernel, but it is an int
attempt(() -> parallel_do(0/0, v, touch))      % expect: a grid cannot have an extent of nan; each must fit an int
attempt(() -> parallel_do([[4], [0]], v, touch))       % expect: a block has 1 to 1024 threads, but this has 0
attempt(() -> parallel_do([[4], [2048]], v, touch))    % expect: a block has 1 to 1024 threads, but this has 2048
attempt(() -> parallel_do([2e9, 2e9, 2e9], v, touch))  % expect: this grid has more than 2^63 positions
