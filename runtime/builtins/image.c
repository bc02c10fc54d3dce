// Reading and writing image files.
#include "builtins/arguments.h"
#include "builtins/groups.h"
#include "io/files.h"
#include "io/png_file.h"
#include "value/arithmetic.h"

#include <string.h>

static Status argument_path(Runtime *rt, const Builtin *self, Value given, const char **path)
{
    const String *string = NULL;
    TRY(argument_string(rt, self, "the path of a file as its first argument", given, &string));
    *path = string->text;
    if (strlen(string->text) != (size_t)string->length)
        return runtime_fail(rt, "%s needs a path with no zero character in it", self->name);
    return STATUS_OK;
}

static Status call_imread(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const char *path = "";
    FILE *file = NULL;
    TRY(argument_path(rt, self, call->args[0], &path));
    TRY(file_open_input(rt, path, &file));
    Array *image = NULL;
    Status status = png_file_read(rt, file, path, &image);
    fclose(file);
    TRY(status);
    status = array_widen(rt, image, rt->scalar);
    image->loose = true;
    rt->work += image->count;
    if (status == STATUS_OK)
        call->results[0] = value_array(image);
    else
        value_release(rt, value_array(image));
    return status;
}

static bool is_image(Value value)
{
    if (value.kind != VALUE_ARRAY)
        return false;
    const Array *array = value.array;
    return (elem_is_integer(array->elem) || elem_is_real(array->elem)) && array->count > 0 &&
           array->rank <= 3 && array_size(array, 2) <= 4;
}

static Status quantise(Runtime *rt, Value image, Array **samples)
{
    Elem elem = image.array->elem;
    if (elem_is_integer(elem))
        return array_convert(rt, image.array, elem == ELEM_U16 ? ELEM_U16 : ELEM_U8, samples);
    Value whole;
    TRY(value_unary(rt, OP_ROUND, image, 0, &whole));
    Status status = array_convert(rt, whole.array, ELEM_U8, samples);
    value_release(rt, whole);
    return status;
}

static Status write_png(Runtime *rt, FILE *file, const char *path, const void *samples)
{
    return png_file_write(rt, file, path, samples);
}

static Status call_imwrite(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const char *path = "";
    TRY(argument_path(rt, self, call->args[0], &path));
    const char *extension = strrchr(path, '.');
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0)
        return argument_fail(rt, self, "a path that ends in .png, the one format that it writes",
                             call->args[0]);
    if (!is_image(call->args[1]))
        return argument_fail(rt, self,
                             "a real matrix, or a cube of 1 to 4 channels, that is not empty",
                             call->args[1]);
    Array *samples = NULL;
    TRY(quantise(rt, call->args[1], &samples));
    rt->work += samples->count;
    Status status = file_write_aside(rt, path, write_png, samples);
    value_release(rt, value_array(samples));
    return status;
}

static const Builtin table[] = {
    BUILTIN(
        "imread", 1, 1, 0, call_imread,
        "imread(path)\n"
        "Reads a PNG file as `scalar` values from 0 to 255, or to 65535 if it has 16 bits. Grey "
        "gives a matrix and colour a cube; alpha is one more channel. A relative path that is "
        "not found is sought on the search path."),
    BUILTIN("imwrite", 2, 2, 0, call_imwrite,
            "imwrite(path, image)\n"
            "Writes a matrix, or a cube of up to 4 channels, as a PNG file. Values are rounded and "
            "limited to 0..255, except that a `uint16` array keeps its 16 bits."),
};

DEFINE_GROUP(image_builtins, "Image files", table);
