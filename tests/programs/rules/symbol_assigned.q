symbolic p
p = 1   % error: 2: both be symbolic
