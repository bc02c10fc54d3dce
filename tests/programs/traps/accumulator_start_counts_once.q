% The starting value of an accumulator counts once, at any thread count.
n = 100003
evens = 1
debt = 1000.5
product = 3
highest = -7
lowest = 7
for i = 0..n-1
    if mod(i, 2) == 0
        evens += 1
    endif
    debt -= 1
    if mod(i, 10007) == 0
        product *= 2
    endif
    highest = max(highest, -10 - i)
    lowest = min(lowest, 10 + i)
end
assert(evens == 50003)
assert(debt == -99002.5)
assert(product == 3072)
assert(highest == -7)
assert(lowest == 7)
print "ok"  % expect: ok
