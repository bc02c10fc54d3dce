% A rule that grows for ever is named in the error.
symbolic z
reduction x -> grow(x) = grow(x + x)
print "never"
print grow(z)   % error: 5: 'grow(x) = grow(x + x)' (line 3)
