% A cycle is found even if only a test at run time would enter it.
reduction (a : vec, b : vec) -> a + b = b + a
add = (u, v) -> u + v   % error: 3: does not end
