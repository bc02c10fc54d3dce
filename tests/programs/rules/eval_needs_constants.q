function r = f(n)
    r = $eval(n + 1)   % error: 2: 'n' is known only when the program runs
end
