% Blocks in both closing styles, on one line and on several.
import"system.q"

function[]= go()
    print "go"
endfunction
function r = square (a); r = a*a;end
function greet(name) print "hello ", name; end

go()                            % expect: go
greet("you")                    % expect: hello you
for k = -1..1
    if k < 0
    elseif(k > 0)
        print "above"
    else
        print square (k)
    end
endfor
% expect: 0
% expect: above
n = 0
while n < 3; n += 1; endwhile
repeat n += 1 until n == 5
if (n == 5) print n endif       % expect: 5
if n == 5, print "comma", end   % expect: comma

for mode = `"box", -1, "other"'
    match mode with
    | "box" -> f = x -> x + 1
    | -1 ->
        f = x ->
            x + 2
    | _ -> f = x -> x + 3
    endmatch
    print f(0)
end
% expect: 1
% expect: 2
% expect: 3
try
    error("caught")
catch problem
    print problem               % expect: caught
endtry

total = 0
#pragma force_serial
for k = 1..4
    total += k
end
{!parallel for}
for k = 1..4
    total += k
end
print total                     % expect: 20

% Most keywords are reserved only where they could be keywords.
match = [1, 2]; class = 2; with = 3; where = 4; reduction = 5; symbolic = 6; dynamic = 7
match[0] = 8
s = object()
s.end = 1; s.if = 2; s.type = 3; s.print = 4
print match[0] + class + with + where + reduction + symbolic + dynamic + s.end + s.if   % expect: 38

[s.a, _, s.b] = [1, 2, 3]
call = f -> f()
call(() -> (s.a += s.b;
            print "a=", s.a;);)                 % expect: a=4
end                             % warning: 69: closes nothing
