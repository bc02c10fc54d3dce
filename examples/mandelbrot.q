% Draws the Mandelbrot set, with smooth colours and antialiasing.
%
%   qso examples/mandelbrot.q [OUTPUT.png [WIDTH [CENTRE_X CENTRE_Y SPAN [ITERATIONS]]]]

import "system.q"

% How many steps the orbit of c takes to escape, with a fraction that removes the colour bands.
% It is -1 for a point of the set.
function steps = __device__ escape_time(c : cscalar, limit : int)
    z = 0.0i
    n = 0
    while n < limit && real(z)^2 + imag(z)^2 <= 256
        z = z * z + c
        n += 1
    end
    steps = n == limit ? -1.0 : max(n + 1 - log2(log2(abs(z))), 0.0)
end

% A cycle through navy, white and amber: one cosine for each channel, out of phase.
function rgb = __device__ colour(steps : scalar)
    if steps < 0
        rgb = [0.0, 0.0, 0.0]
    else
        phase = 2.1 * log(steps + 4) + [0.0, 0.45, 1.05] - 0.9
        rgb = 127.5 * (1 + cos(phase))
    endif
end

function [] = __kernel__ draw(image : cube, corner : cscalar, pitch : scalar, limit : int, pos : ivec2)
    total = [0.0, 0.0, 0.0]
    for dy = 0..1
        for dx = 0..1
            offset = complex(pos[1] + 0.25 + 0.5 * dx, -(pos[0] + 0.25 + 0.5 * dy))
            total += colour(escape_time(corner + pitch * offset, limit))
        end
    end
    image[pos[0], pos[1], 0..2] = total / 4
end

function [] = main(output = "mandelbrot.png", width : int = 1200, centre_x : scalar = -0.7,
                   centre_y : scalar = 0.0, span : scalar = 3.3, iterations : int = 400)
    assert(width >= 2 && span > 0 && iterations > 0, "the width, span and iterations must be positive")
    height = int(3 * width / 4)
    pitch = span / width
    corner = complex(centre_x - span / 2, centre_y + pitch * height / 2)

    image = uninit(height, width, 3)
    parallel_do([height, width], image, corner, pitch, iterations, draw)
    imwrite(output, image)
    printf("wrote %s, %d by %d", output, width, height)
end
