% Five identities, stated as rules, reduce a comparison that nests them all to one of two numbers.
% `qso explain examples/identities.q` shows each step.

symbolic p, q, z, infinity

reduction x -> log(exp(x)) = x
reduction x -> sin(x)^2 + cos(x)^2 = 1
reduction x -> cosh(x) * sqrt(1 - tanh(x)^2) = 1
reduction n -> lim((1 + 1/n)^n, n = infinity) = exp(1)
reduction (r, n) -> sum(1 / r^n, n = 0..infinity) = $eval(r / (r - 1)) where abs(r) > 1

holds = log(lim((1 + 1/z)^z, z = infinity)) + (sin(p)^2 + cos(p)^2) ==
        sum(cosh(q) * sqrt(1 - tanh(q)^2) / 2^n, n = 0..infinity)
print "the two sides are ", holds ? "equal" : "different"

% What no rule removes prints as an expression.
print "left over: ", log(exp(p + q)) * (sin(p)^2 + cos(q)^2)
