% args: 12 007 2.5 word -3 1,2,3 x 4
print "top level first"    % expect: top level first

function [] = main(n : int, name : string, a, b, c, v : vec, ...rest)
    print n + 1, " ", name, " ", a * 2, " ", b, " ", type(c)    % expect: 13 007 5 word int
    print v, " ", numel(rest), rest[0], rest[1] + 1             % expect: [1, 2, 3] 2x5
end
