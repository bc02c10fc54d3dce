% The same loop runs in order when its blocks overlap, so that the later block wins.
% stats[cpu]: native_calls == 1
import "_blocks.q"

[numbers, sizes] = number_blocks(58, 101, 4, 5)
print numbers[3, 3], " ", numbers[4, 4], " ", sizes[0, 0]    % expect: 1 5 25
print sum(numbers)                                           % expect: 290058
