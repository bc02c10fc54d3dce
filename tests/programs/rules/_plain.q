% The rules of a file that imports this one do not apply here.
function r = plain_round_trip(t)
    r = log(exp(t))
end
