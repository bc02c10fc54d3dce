% options: --no-reductions
% Only the rules without which an expression has no meaning still apply.
import "_geometry.q"
symbolic p
reduction w -> log(exp(w)) = w
reduction x -> twice(x) = x + x
reduction (m : mat) -> m^2 = m * m

print log(exp(1000.0)), " ", twice(2), " ", log(exp(p))   % expect: inf 4 p
print (point(1, 2) + point(3, 4)).both                    % expect: [4, 6]
print [[1, 1], [0, 1]]^2 == [[1, 2], [0, 1]] ? "squared" : "wrong"   % expect: squared
