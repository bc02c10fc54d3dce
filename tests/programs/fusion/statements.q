% Statements whose arrays only feed the next become one kernel, also through small functions.
% stats[cpu]: launches == 4
% stats[cpu]: arrays_allocated == 2
function y = soft(x, t)
    y = sign(x) .* max(abs(x) - t, 0)
end

function [] = main()
    a = linspace(-50, 49, 100)
    square = x -> x .* x
    shifted = a + 1
    shrunk = soft(shifted, 10)
    energy = square(shrunk) - shifted
    print energy[0], " ", energy[49], " ", energy[99]   % expect: 1570 0 1550

    difference = energy - a
    spread = sqrt(mean(difference .* 0 + 16)) / 2
    print spread                                        % expect: 2

    doubled = 2 * a
    print sum(doubled)                                  % expect: -100

    % The only reference to this array is about to go, so it is overwritten.
    energy = energy * 2 + a
    print energy[0]                                     % expect: 3090
end
