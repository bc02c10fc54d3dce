% imwrite rounds and saturates, and imread gives reals.
imwrite("grey.png", [[-5, 0.5, 1.49], [254.5, 300, 0 / 0]])
print imread("grey.png"), type(imread("grey.png"))   % expect: [[0, 1, 1], [255, 255, 0]]mat

colour = reshape(0..23, [2, 4, 3])
imwrite("colour.PNG", colour)
assert(imread("colour.PNG") == colour && size(imread("colour.PNG"), 2) == 3)

imwrite("deep.png", uint16([1, 256, 65535]))
print imread("deep.png")                     % expect: [1, 256, 65535]
