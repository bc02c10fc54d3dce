% Blocks that are cut short at the edges still make one launch.
% stats[cpu]: launches == 1
import "_blocks.q"

[numbers, sizes] = number_blocks(58, 101, 4, 4)
print numbers[3, 3], " ", numbers[4, 4], " ", numbers[57, 100]    % expect: 1 5 101
print sum(sizes), " ", sizes[14, 25]                              % expect: 5858 2
