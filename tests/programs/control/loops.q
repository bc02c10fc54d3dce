% What loops leave in their variables, and how break, continue and return leave them.
k = 99
for k = 1..0
    print "never"
end
print k    % expect: 99

runs = 0
for k = 1..3
    runs += 1
    k = 10 * k
end
print runs, " ", k    % expect: 3 30

last = 3
for k = 1..last
    last = 100
end
print k    % expect: 3

% A range is never stored, however long it is.
for k = 0..2000000000
    if k == 5
        break
    endif
end
print k    % expect: 5

for k = 2147483645..2147483647
end
print k    % expect: 2147483647

text = ""
for x = 1..-0.25..0
    text += sprintf("%g ", x)
end
print text, "|"    % expect: 1 0.75 0.5 0.25 0 |

% A vector is read once, before the first iteration.
v = [1, 2, 3]
total = 0
for x = v
    v[2] = 100
    total += x
end
for item = `"a", 7'
    total = sprintf("%d", numel(v)) + "!"
end
print total, item    % expect: 3!7

pairs = 0
for i = 0..3
    for j = 0..3
        if j == i
            continue
        elseif j > 2
            break
        endif
        pairs += 1
    end
end
print pairs    % expect: 9

n = 0
odd = 0
repeat
    n += 1
    if mod(n, 2) == 0
        continue
    endif
    odd += 1
until n >= 4
print n, odd    % expect: 42

function r = first_above(v, limit)
    r = -1
    k = 0
    while true
        if k == numel(v)
            break
        endif
        for once = 0..0
            if v[k] > limit
                r = k
                return
            endif
        end
        k += 1
    end
end
print first_above([1, 5, 9], 4), first_above([1], 4)    % expect: 1-1
