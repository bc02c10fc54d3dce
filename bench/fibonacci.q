% Recursive calls of a typed function.

import "harness.q"

function r : int = fibonacci(n : int)
    if n < 2
        r = n
    else
        r = fibonacci(n - 1) + fibonacci(n - 2)
    endif
end

work = () -> fibonacci(36)
printf("sample %d", work())
print_times(work)
