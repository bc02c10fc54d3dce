% Conditions, short circuits, match and try.
function r = noisy(x)
    print "evaluated"
    r = x
end
print 0 && noisy(1), 2 || noisy(1)    % expect: 01
print 1 && noisy(5)                   % expect: evaluated
                                      % expect: 1
print [1, 0, 2] && 1, 0 || [0, 3]     % expect: [1, 0, 1][0, 1]
print ([1, 2] ? "all" : "not all"), ([1, 0] ? "all" : "not all")    % expect: allnot all

function s = name(x)
    s = "unmatched"
    match x with
    | 1 -> s = "one"
    | 1.0 -> s = "never"
    | "two" ->
        s = "t"
        s += "wo"
    | 2.5 -> s = "fraction"
    end
end
print name(1.0), " ", name("two"), " ", name(2.5), " ", name([1, 2])    % expect: one two fraction unmatched

for k = 0..9
    match k with
    | 0 -> continue
    | 2 -> break
    | _ -> print k    % expect: 1
    end
end

function [] = fail(depth)
    if depth == 0
        error("deep")
    endif
    fail(depth - 1)
end
try
    try
        fail(50)
    catch inner
        error(inner + " again")
    endtry
catch outer
    print outer    % expect: deep again
endtry

function r = guarded()
    for k = 0..3
        try
            r = k
            if k == 2
                return
            endif
            error("skip")
        catch
            continue
        end
    end
end
print guarded()    % expect: 2

function r = forever(n)
    r = 1 + forever(n + 1)
end
try
    forever(0)
catch
    print "recovered"    % expect: recovered
end
