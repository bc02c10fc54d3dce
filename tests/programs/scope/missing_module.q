% command: check
import "sytsem.q"               % error: 2: cannot find the module
% stderr: did you mean 'system.q'?
