#!/usr/bin/env qso
% Numbers, strings, comments and the ways in which a line goes on. café
{!author name="Some } One"}
{!doc category="Tests"}

print 42, " ", 3., " ", .5, " ", 25e-2, " ", 1.5e02    % expect: 42 3 0.5 0.25 150
print 1101b, " ", 0FFh, " ", 17o, " ", 0x1e, " ", 1e1h % expect: 13 255 15 30 481
assert(imag(2j) == 2 && imag(0.5i) == 0.5 && imag(-3J) == -3)
gain = 4%9
assert(gain == 4)

% A number ends before an operator that starts with a dot.
t = 0.5..0.5..2
assert(all(1./t == [2, 1, 2/3, 0.5]) && all(2.5.*t == 2.5*t) && (3.0.^t)[1] == 3 && (2.^t)[3] == 4)

% A literal takes the narrowest integer type that holds it.
assert(type(2147483647, "int") && type(-2147483648, "int"))
print 2147483648, " ", -9223372036854775808     % expect: 2147483648 -9223372036854775808
print 18446744073709551615                      % expect: 18446744073709551615
assert(abs(18446744073709551616 / 2.0^64 - 1) < 1e-6 && -18446744073709551615 < -1e19)

print "D:\takes\new\"                           % expect: D:\takes\new\
print "say ""hi"" 100% 'twice'"                 % expect: say "hi" 100% 'twice'
σ = 2
print σ * σ                                     % expect: 4

w = [0.25,_
     0.5, _   % a comment
     1]
total = 1 +
    2 *

    3 _
    + 4
inside = (1
    - 2
    + 3)
pick = total > 0 ?
    "yes" :
    "no"
print w, total, inside,
    pick                                        % expect: [0.25, 0.5, 1]112yes
lo = 1; hi = 9,
lo = lo + 1;0
print(lo, hi);;                                 % expect: 29
print (0..2).^2                                 % expect: [0, 1, 4]
print (1 + 2) * 3, "!"                          % expect: 9!
print (c = 1; c + 1)                            % expect: 2
