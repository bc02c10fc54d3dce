% Fusing the square with the sum must not turn `^` into a matrix product.
m = ones(2, 2)
print m.^2 + 1                  % expect: [[2, 2], [2, 2]]
print m^2 + 1                   % error: 4: .^
