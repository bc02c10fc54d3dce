"""Makes random well-typed programs, whose output under `interp` is the oracle for compiled code."""
