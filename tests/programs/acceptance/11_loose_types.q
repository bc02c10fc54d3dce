% Loosely typed host code: objects, cells, changing types, overloads, classes and ill-typed dead code.

import "system.q"

function [] = check(what, got, want, tol)
    assert(abs(got - want) <= tol, sprintf("%s: got %.9g, want %.9g", what, got, want))
end

% A sum whose weights depend on position, so that moving any element changes it.
function s = probe(x)
    n = numel(x)
    s = sum(reshape(float(x), [1, n]) .* (mod(37 * (0..n-1), 101) - 50)) / 50
end

% Smooth shading, a slanted edge and fine texture.
function im = test_image(h, w)
    im = zeros(h, w)
    for i = 0..h-1
        for j = 0..w-1
            shading = 90 + 50 * sin(0.21 * i + 0.4) * cos(0.13 * j)
            im[i,j] = shading + 60 * (2 * i + j > h) + mod(7*i*i + 13*j*j + 5*i*j, 23)
        end
    end
end

type tally : mutable class
    count : int
    total : scalar
end

type window : class
    lo : scalar
    hi : scalar
end

function t = tally(first : scalar)
    t = tally(count:=1, total:=first)
end

function [] = add(self : tally, x : scalar)
    self.count += 1
    self.total += x
end

function r = average(self : tally)
    r = self.total / self.count
end

function y = soft(x : scalar, t : scalar)
    y = sign(x) * max(abs(x) - t, 0)
end

function y = soft(x : cube, t : scalar)
    y = (x > t) .* (x - t) + (x < -t) .* (x + t)
end

function y = soft(x)
    y = soft(x, 1.0)
end

function y = weigh(x, w)
    if isscalar(w)
        y = w * x
    else
        y = x * transpose(w[0..1, :])
    endif
end

function [] = prepare(job)
    job.level = mean(job.image)
    job.centred = job.image - job.level
end

function [] = __kernel__ amplify(dst : mat, src : mat, gain : scalar, pos : ivec2)
    dst[pos] = gain * src[pos] + pos[1]
end

function [] = __kernel__ apply_window(v : vec, w : window, pos : int)
    v[pos] = clamp(v[pos] - w.lo, w.hi - w.lo)
end

function y = never_called(x : mat)
    y = x.no_such_field + no_such_function("text" * x)
end

function [] = main()
    % Objects are references and gain fields anywhere.
    job = object()
    job.image = test_image(30, 41)
    job.gain = 2
    prepare(job)
    job.gain = job.gain + 0.5
    job.result = zeros(size(job.image))
    parallel_do(size(job.result), job.result, job.centred, job.gain, amplify)
    result = job.result
    check("probe(result)", probe(result), 623.547018, 0.1)
    check("result[29,3]", result[29,3], 86.6841122, 0.002)

    % Cells hold anything, and share the arrays they hold.
    items = `"id", 7, ones(2, 3)'
    part = items[2]
    part[1,2] = 5
    assert(numel(items) == 3 && items[0] == "id" && items[1] == 7 && sum(items[2]) == 10)
    pyramid = cell(3)
    pyramid[0] = job.image
    for k = 1..2
        finer = pyramid[k-1]
        pyramid[k] = finer[0..2..size(finer,0)-1, 0..2..size(finer,1)-1]
    end
    assert(all(size(pyramid[2]) == [8, 11]))
    check("probe(pyramid[2])", probe(pyramid[2]), 0.0316699238, 0.05)
    check("pyramid[2][7,10]", pyramid[2][7,10], 159.925382, 0.005)

    % Variables change type.
    t = 0
    t += 0.5
    assert(t == 0.5)
    t = strcat("half", "way")
    assert(t == "halfway")
    p = 1
    for k = 1..3
        p = p .* [1.0, 2.0, 3.0] + 2
    end
    assert(all(p == [7, 22, 53]))
    im = cube[uint8](2, 2, 3)
    im[0,1,1] = 300.5
    im[1,0,1] = 7.9
    im[1,1,1] = -4
    im = float(im)
    im = im[:,:,1]
    assert(all(im == [[0, 255], [7, 0]]))
    list = [1, 2, 3]
    list[1] = 0.5
    assert(sum(list) == 4.5)

    % Overloads, by type and by count.
    assert(soft(-3.5, 2.0) == -1.5 && soft(0.5) == 0)
    shrunk = soft(job.centred, 20.0)
    check("probe(shrunk)", probe(shrunk), 50.2654087, 0.02)

    % One function, whose other branch makes no sense for the argument given.
    assert(all(weigh(im, 2) == [[0, 510], [14, 0]]))
    assert(all(weigh(im, [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]) == [[510, 1020], [7, 21]]))

    % Classes
    stats = tally(4.0)
    alias = stats
    alias.add(1.0)
    add(stats, 2.5)
    assert(stats.count == 3 && stats.average() == 2.5)
    levels = [-50.0, 0.0, 25.0, 300.0]
    parallel_do(4, levels, window(lo:=-10.0, hi:=90.0), apply_window)
    assert(all(levels == [0, 10, 35, 100]))

    % Wrong code is an error only when it is reached.
    if job.gain < 0
        print missing_name + job.image["left"]
    endif
    caught = false
    try
        print job.image[30, 0]
    catch problem
        caught = true
    endtry
    assert(caught, "a host read out of range must raise an error")

    print "ok"  % expect: ok
end
