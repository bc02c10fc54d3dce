% A store does not make the record or the array that it needs.
% command: check
function [] = fill_record()
    settings_of_job.size = 1    % warning: 4: 'settings_of_job' is not defined
end
function [] = fill_array()
    table_of_squares[0] = 1     % warning: 7: 'table_of_squares' is not defined
end
% stderr: make the record first, with 'object()'
% stderr: make the array first
