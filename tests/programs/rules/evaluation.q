% Each matched operand is evaluated once, in source order, whatever the replacement does with it.
function r = say(x)
    print "say ", x
    r = x
end

reduction (a, b) -> backwards(a, b) = b - a
reduction a -> twice(a) = a + a
reduction (a, b) -> first(a, b) = a
reduction (a, b) -> either(a, b) = a > 0 ? a : b
reduction (a : int, b : int) -> typed(a, b) = b
reduction (a, b) -> typed(a, b) = a

print backwards(say(1), say(5))     % expect: say 1
                                    % expect: say 5
                                    % expect: 4
print twice(twice(say(3)))          % expect: say 3
                                    % expect: 12
print first(say(1), say(2))         % expect: say 1
                                    % expect: say 2
                                    % expect: 1
print either(say(1), say(2))        % expect: say 1
                                    % expect: say 2
                                    % expect: 1
print typed(say(1), say(2.5))       % expect: say 1
                                    % expect: say 2.5
                                    % expect: 1

x = 1
print backwards(x, (x = 10; x))     % expect: 9

% A replacement has its own variables.
reduction a -> next(a) = (a += 1; x = a; x)
print next(x), " ", x               % expect: 11 10

% A condition is proved where it can be, and tested at run time otherwise.
calls = [0]
function r = slow_root(t)
    calls[0] += 1
    r = 0
end
reduction t -> slow_root(t) = sqrt(t) where t >= 0
function r = root_after_change(t)
    assert(t >= 0)
    t -= 5
    r = slow_root(t)
end
function r = root_after_store(v : vec, alias)
    assert(v[0] >= 0)
    alias[0] = -1
    r = slow_root(v[0])
end
function r = root_in_else(t : scalar)
    r = t < 0 ? 0 : slow_root(t)
end
v = [1.0]
print root_after_change(9), root_after_change(1), root_after_store(v, v), root_in_else(0 / 0)
% expect: 2000
print calls[0]                      % expect: 3
t = 4
for k = 0..1
    slow_root(t)
    t = -4
end
print calls[0]                      % expect: 4

reduction t -> clipped(t) = t where t < 2
reduction t -> clipped(t) = 2
function [] = __kernel__ clip(v : vec, pos : int)
    v[pos] = clipped(v[pos])
end
values = [0.5, 3.0, 1.0, 9.0]
parallel_do(4, values, clip)
print values                        % expect: [0.5, 2, 1, 2]

print first(1, values[9])           % error: 76: 9
