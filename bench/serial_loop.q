% A scalar loop in which each iteration needs the one before.

import "harness.q"

function level = smoothed_noise(n : int)
    state = 1
    level = 0.0
    for i = 1..n
        state = mod(75 * state + 74, 65537)
        level = 0.5 * level + state
    end
end

work = () -> smoothed_noise(20000000)
printf("sample %.17g", work())
print_times(work)
