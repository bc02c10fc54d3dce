% Symbolic names, bound variables, and expressions that are left over.
symbolic x, y, infinity
symbolic s : scalar

reduction n -> lim((1 + 1/n)^n, n = infinity) = exp(1)
reduction (r, n) -> sum(r^n, n = 0..infinity) = 1 / (1 - r) where abs(r) < 1
reduction (e, k) -> at_zero(e, k = 0) = $subs(k = 0, e)
reduction (e, k) -> squared_sum(e, k) = sum(e^2, k = 0..infinity)
reduction w -> sin(w)^2 + cos(w)^2 = 1

% A bound name hides a variable, and need not be declared.
k = 5
print lim((1 + 1/k)^k, k = infinity) == exp(1), lim((1/m + 1)^m, m = infinity) == exp(1)
% expect: 11
print sum(0.5^k, k = 0..infinity), " ", at_zero(cos(k) + 2, k = 0), " ", k   % expect: 2 3 5
print lim((1 + 1/k)^y, k = infinity)            % expect: lim((1 + 1 / k) ^ y, k = infinity)
print sum(2^k, k = 0..infinity)                 % expect: sum(2 ^ k, k = 0..infinity)
print squared_sum(1 / y, y)                     % expect: sum((1 / y) ^ 2, y = 0..infinity)
series = r -> sum(r^j, j = 0..infinity)
print series(0.75)                              % expect: 4

print sin(x + y)^2 + cos(x + y)^2, " ", (sin(x)^2 + cos(y)^2) * -k
% expect: 1 (sin(x) ^ 2 + cos(y) ^ 2) * -k
print sprintf("<%s>", x - (y - 1))              % expect: <x - (y - 1)>

% Only a symbol with a type matches a typed variable.
reduction (t : scalar) -> typed(t) = "scalar"
reduction t -> typed(t) = "unknown"
print typed(2 * s), " ", typed(x)               % expect: scalar unknown

kept = x * y
print kept                                      % expect: x * y
try
    print kept + kept
catch problem
    print problem       % expect: 'kept' holds a symbolic expression, which has no value
end

if x > 0                                        % error: 39: 'x' is symbolic
    print "never"
endif
