print "base"
unit = " cm"
function r = deep()
    r = 7
end
