function [] = __kernel__ chatter(pos : int)
    print pos    % error: 2: print
end

parallel_do(2, chatter)
