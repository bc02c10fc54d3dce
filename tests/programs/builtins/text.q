% Printing, formats and strings.
print 1.0, " ", 0.1, " ", 1 / 3, " ", float64(1) / 3, " ", -0.0   % expect: 1 0.1 0.33333334 0.3333333333333333 0
print 1e11, " ", 2.0^31, " ", 1e20, " ", 2.5e-7, " ", 1234567.5   % expect: 100000000000 2147483648 1e+20 2.5e-07 1234567.5
print 1 - 2.5i, " ", [1 / 0, -1 / 0, 0 / 0], " ", 1 > 0            % expect: 1-2.5i [inf, -inf, nan] 1
print `"a", 1, [2, 3]', cell(1), zeros(0, 2)                       % expect: ["a", 1, [2, 3]][null][]

loop = object()
loop.name = "x"
loop.self = loop
print loop                                   % expect: object(name:="x", self:=...)

printf("%d%% of %s", 50, "all")              % expect: 50% of all
printf("one\ntwo\n")                         % expect: one
                                             % expect: two
printf("%04d %d %.2f", 7.0, 2.5, 1 + 2i)     % expect: 0007 2.5 1.00+2.00i
printf("%d %.1f %s", [1, 2], [[1, 2], [3, 4]], 0..2)   % expect: [1, 2] [[1.0, 2.0], [3.0, 4.0]] [0, 1, 2]
printf("[%4s|%-4s|%.2s|%*d|%c%c]", "é", "ab", "ééé", 3, 7, 65, 8364)   % expect: [   é|ab  |éé|  7|A€]
printf("%s %ld %.9g", "%n\n", shl(int64(1), 40), 0.1)  % expect: %n\n 1099511627776 0.100000001
printf("D:\data\\%d", 1)                     % expect: D:\data\1

print strcat("a", "b", 1), strlen("héé"), strfind("héllo", "ll"), strfind("a", "b")   % expect: ab132-1
print num2str(0.5) + "!", str2num(" 42 ") + 1, " ", str2num("-2.5e1")   % expect: 0.5!43 -25
assert(type(str2num("42"), int) && str2num("5000000000") == 5 * int64(1000000000))

tic()
assert(toc("") >= 0)
