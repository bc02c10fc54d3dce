% Prints the message of the error that `action` must raise.
function [] = fails(action)
    failed = false
    try
        action()
    catch message
        failed = true
        print message
    endtry
    assert(failed, "this should have failed")
end
