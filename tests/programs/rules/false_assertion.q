% command: check
% An assertion that is sure to be the program's first act, and to fail, is a compile error.
n = 3
assert(n > 0)
assert(2 * n == 7, "n is half of seven")   % error: 5: assertion failed: n is half of seven
