% The standard modules. Importing one makes the other visible too.
import "inttypes.q"

m = [[1, 2, 3], [4, 5, 6]]
print vertcat(m, [7, 8, 9.5])                % expect: [[1, 2, 3], [4, 5, 6], [7, 8, 9.5]]
print vertcat([], m), vertcat(1, 2)          % expect: [[1, 2, 3], [4, 5, 6]][[1], [2]]
print horzcat([1, 2], 0.5), horzcat(1, 2i)   % expect: [1, 2, 0.5][1+0i, 0+2i]
print horzcat(m, [[7], [8]])                 % expect: [[1, 2, 3, 7], [4, 5, 6, 8]]
print horzcat([[1], [2]], [[3], [4]])        % expect: [[1, 3], [2, 4]]
print horzcat(m[0..0, :], 4)                 % expect: [1, 2, 3, 4]
print size(horzcat(zeros(2, 3, 4), ones(2, 1, 4)))   % expect: [2, 4, 4]
print horzcat(`"a", 1', `2, "b"')            % expect: ["a", 1, 2, "b"]
print type(vertcat(uint8(m), uint8(m)))      % expect: mat[uint8]

print circshift(1..4, 1), circshift(1..4, [0, -1])   % expect: [4, 1, 2, 3][2, 3, 4, 1]
print circshift(m, [1, 1]), circshift(m, 1)  % expect: [[6, 4, 5], [3, 1, 2]][[4, 5, 6], [1, 2, 3]]
print circshift(reshape(0..3, [1, 2, 2]), [0, 1])    % expect: [[[2, 3], [0, 1]]]
print diag(m), diag([1, 2]), diagm([1i])     % expect: [1, 5][[1, 0], [0, 2]][0+1i]
print std([2, 4, 6]), " ", std(5)            % expect: 2 0
print nextpow2([0, 1, 3, 4, 1025]), nextpow2(16777217)   % expect: [1, 1, 4, 4, 2048]33554432
print find([0, 7, 0, 1]), find(m > 4)        % expect: [[0, 1], [0, 3]][[1, 1], [1, 2]]
print size(find(zeros(2, 2))), find(3)       % expect: [0, 2][0, 0]
print uint8_to_float(uint8([255])) / 2, uint16_to_float(uint16([300]))   % expect: [127.5][300]
