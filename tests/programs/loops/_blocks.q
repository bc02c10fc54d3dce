function [numbers, sizes] = number_blocks(h, w, side, reach)
    numbers = zeros(h, w)
    sizes = zeros(ceil(h / side), ceil(w / side))
    for top = 0..side..h-1
        for left = 0..side..w-1
            bottom = min(top + reach, h) - 1
            right = min(left + reach, w) - 1
            numbers[top..bottom, left..right] = 1 + left
            sizes[int(top / side), int(left / side)] = numel(top..bottom) * numel(left..right)
        end
    end
end
