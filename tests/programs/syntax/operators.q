% Precedence, grouping and compound assignment.
k = 2
assert(-2^2 == -4 && 2^-k == 0.25 && 2^3^2 == 64 && 2^-1^2 == 0.25 && - -3 == +3)
assert(1 + 2 * 3 == 7 && 10 - 3 - 2 == 5 && 12 / 3 / 2 == 2 && !0 + 1 == 2)
assert(10 - 2 * 3 == 4 && 2 * 3 - 10 == -4 && 2 * 3 - 4 * 5 == -14 && 1 - k^2 == -3)
assert(all(k-1..k+1 == [1, 2, 3]) && all([6..-2..1] == [6, 4, 2]))
assert(all(size([[0..2]]) == [1, 3]) && all(size([[0..2], [3..5]]) == [2, 3]))
assert((1 < 2 == 1) && (1 || 0 && 0) && (0 ? 1 : 0 ? 2 : 3) == 3 && (1 ? 0 ? 4 : 5 : 6) == 5)
assert([10, 20, 30][k > 1 ? 2 : 0] == 30)

% These divisions are exact, although a `scalar` cannot hold their operands.
assert(int(2147483645 / 1) == 2147483645 && floor(-2147483645 / 2) == -1073741823)

n = 6
n += 2 * k; n -= k * 1; n *= 3; n /= 4; n ^= 2
print n                         % expect: 36
bits = 12
bits ~= 5; bits |= 2; bits &= 7
print bits                      % expect: 3
bits ^^= 10; bits __= 8
print bits                      % expect: 8
v = [1.0, 2.0]
v .*= v; v ./= 2; v .^= 2
print v                         % expect: [0.25, 4]
m = zeros(2, 2)
m[0,1] = m[1,0] = 2
print sum(m), (a = 1; b = a + 1; a + b;)    % expect: 43

if bits ~= 0 && k ~= 3          % warning: 29: '~=' is read as '!='
    print bits                  % expect: 8
endif
