% A loop over blocks, whose body is array expressions, is one launch and allocates nothing per block.
% stats[cpu]: launches == 1
% stats[cpu]: arrays_allocated <= 4
x = ones(512, 768)
y = zeros(512, 768)
edge = 16
for r0 = 0..edge..511
    for c0 = 0..edge..767
        patch = x[r0..r0+edge-1, c0..c0+edge-1]
        y[r0..r0+edge-1, c0..c0+edge-1] = r0 + c0 * patch
    end
end
print y[0, 15], " ", y[15, 16], " ", y[511, 767]    % expect: 0 16 1248
print r0, " ", c0, " ", sum(patch)                  % expect: 496 752 256
