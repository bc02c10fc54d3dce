% command: check
% Loosely typed code that works draws no warning; the last line shows that checking got there.
import "system.q"

function y = weigh(x, w)
    if isscalar(w)
        y = w * x
    else
        y = x * transpose(w[0..1, :])
    endif
end

function y = describe(x)
    y = type(x, "string") ? x + "!" : x + 1
end

function y = pick(mode, x)
    match mode with
    | "first" -> y = x[0]
    | _ -> y = x
    end
end

print weigh(eye(2), 2), weigh(eye(2), ones(3, 2))
print describe("a"), describe(1), pick("first", [1, 2]), pick("all", 3)

% A variable that is set late, or changes its type.
state = 0
for k = 0..3
    if k > 0
        print previous, state[0]
    endif
    previous = k
    state = ones(3)
end

% A callback changes a field.
job = object()
job.data = 0
load = () -> job.data = zeros(2, 2)
load()
print job.data[1, 1]

% The function and its argument are chosen together.
if rand() < 0.5
    action = s -> s + "!"
    item = "text"
else
    action = x -> x + 1
    item = 1
endif
print action(item)

sizes = [2, 2]
alias = sizes
alias[1] = 3
print zeros(sizes) + ones(2, 3), vertcat([1, 2], [3, 4])[1, 1]

print "end" * 2                          % warning: 59: cannot apply '*'
