% Loops that run long enough to be compiled, also midway, give what the interpreter gives.
n = 300000
total = 0
for k = 1..n
    total += mod(k, 7)
end
print total, " ", k    % expect: 899998 300000

steps = 0
x = 0
while x < n
    x += 3
    steps += 1
end
print steps    % expect: 100000

function r = search(limit : int)
    r = -1
    for k = 0..1000000
        if k * 3 > limit
            r = k
            return
        endif
    end
    r = -2
end
print search(900000)    % expect: 300001

% When a caught error ends the loop, exactly the earlier stores have happened.
v = zeros(n)
try
    for k = 0..n
        v[k] = 1
        done = k
    end
catch
    print sum(v), " ", k, " ", done    % expect: 300000 300000 299999
end

function f = fibonacci(m : int)
    f = m < 2 ? m : fibonacci(m - 1) + fibonacci(m - 2)
end
print fibonacci(24)    % expect: 46368
