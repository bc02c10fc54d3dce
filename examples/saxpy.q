% Routes `alpha * x + y` to OpenBLAS with one import and one rule.
%
%   qso examples/saxpy.q [LENGTH]
%   qso explain examples/saxpy.q

import "cblas.h" from "openblas"

% BLAS overwrites y, and trusts the length that it is given.
function result = saxpy(alpha : scalar, x : vec, y : vec)
    result = copy(y)
    cblas_saxpy(numel(x), alpha, x, 1, result, 1)
end

reduction (alpha : scalar, x : vec, y : vec) -> alpha * x + y = saxpy(alpha, x, y) where numel(x) == numel(y)

function [] = main(length : int = 1000)
    position = zeros(length)
    velocity = float(0..length - 1)
    dt = 0.25
    for step = 1..8
        position = dt * velocity + position
    end
    print "first: ", position[0], ", last: ", position[length - 1]
end
