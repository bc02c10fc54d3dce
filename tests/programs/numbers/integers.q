% Sized integers: promotion, exact division, conversions and ranges.
print type(uint8(1) + int16(1)), " ", type(uint32(1) + 1), " ", type(int64(1) / 2)    % expect: int uint32 float64
print uint32(0) - 1, " ", uint64(0) - 1         % expect: 4294967295 18446744073709551615
print int64(2147483647) * 2147483647 + 1        % expect: 4611686014132420610
print int(2147483647 / 3), " ", floor(-16777217 / 2)    % expect: 715827882 -8388609
print int([16777217, -7, 5] ./ [1, 2, 0])       % expect: [16777217, -3, 2147483647]
print floor([7, -7] / 2), mod([7, -7], 0), periodize([7, -7], 3)    % expect: [3, -4][0, 0][1, 2]
print shl(1, 33), " ", shr(-8, 1), " ", xor(12, 10), " ", not(0)    % expect: 2 -4 6 -1
print int([0/0, 1/0, -1e20, -2.9])              % expect: [0, 2147483647, -2147483648, -2]
print int("12") + float64("0.5")                % expect: 12.5

print 0..2.5, 3..-2..-0.5                       % expect: [0, 1, 2][3, 1]
print 2147483646..2147483647                    % expect: [2147483646, 2147483647]
print -2000000000..2000000000..2000000000       % expect: [-2000000000, 0, 2000000000]
print 0..2000000000..5e9                        % expect: [0, 2000000000, 4000000000]

wrapped : uint8'unchecked = 300
print wrapped                                   % expect: 44
checked : uint8'checked = 300                   % error: 19: 300 does not fit in uint8
