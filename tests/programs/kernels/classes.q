% Instances of classes as arguments, locals and results of device code.
type ray : class
    origin : vec2
    speed : scalar
end

type counter : mutable class
    bins : vec
    step : int
end

function r = __device__ ray(speed : scalar)
    r = ray(origin:=[1, 2], speed:=speed)
end

function p = __device__ at(self : ray, t : scalar)
    p = self.origin + t * self.speed
end

function [] = __kernel__ trace(out : mat, given : ray, pos : int)
    made = ray(pos + 0.0)
    out[pos, :] = given.at(pos) + 100 * made.at(1)
end
out = zeros(2, 2)
parallel_do(2, out, ray([5, 6], 2), trace)
assert(out == [[105, 206], [207, 308]])

function [] = __device__ advance(self : counter)
    self.step += 1
end
function [] = __kernel__ tally(c : counter, pos : int)
    own = counter(bins:=c.bins, step:=c.step)
    own.advance()
    own.bins[mod(pos, 2)] += own.step
end
c = counter(zeros(2), 2)
parallel_do(5, c, tally)
print c.bins, c.step    % expect: [9, 6]2
