job = object()
job.weights = [1, 2]
print job.wieghts    % error: 3: no field 'wieghts'
% stderr: did you mean 'weights'?
