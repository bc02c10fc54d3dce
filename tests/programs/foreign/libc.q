% Strings, handles and constants of the C library, through another module's imports.
import "_clib.q"
import "complex.h"
import "float.h"
import "limits.h"
import "stdint.h"

print c_strlen("héllo"), " ", atoi("42"), " ", strstr("quasar", "sa")    % expect: 6 42 sar
print strstr("quasar", "x") == null                                    % expect: 1
rest = cell(1)
print strtol("12 34 end", rest, 10), rest[0]                           % expect: 12 34 end
print strtol(rest[0], rest, 10), rest[0]                               % expect: 34 end

block = malloc(12)
memcpy(block, [1.5, 2.5, 3.5], 12)
back = vec[float32](3)
memcpy(back, block, 12)
free(block)
print back, " ", block.type                          % expect: [1.5, 2.5, 3.5] void *

print cabs(3 + 4i), " ", csqrtf(-4), " ", c_conj(1 + 2i)    % expect: 5 0+2i 1-2i
print INT_MIN, " ", UINT_MAX, " ", UINT64_MAX        % expect: -2147483648 4294967295 18446744073709551615
print type(DBL_MAX), " ", DBL_MIN > 0                % expect: float64 1

function [] = show_failure(action)
    try
        action()
    catch message
        print message
    end
end
show_failure(() -> c_printf("x"))
% expect: the C function c_printf cannot be called, because it is variadic, so the types of its arguments are not declared
show_failure(() -> ldiv(7, 2))
% expect: the C function ldiv cannot be called, because its result 'ldiv_t' is a struct or union, passed by value
import "stdio.h"

atoi(null)   % error: 38: needs a string or an array, but got null
