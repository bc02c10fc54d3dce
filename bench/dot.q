% The sum of 2^24 products.

import "harness.q"

x = peer_input(2^24, 3)
z = peer_input(2^24, 4)
work = () -> sum(x .* z)
printf("sample %.9g", work())
print_times(work)
