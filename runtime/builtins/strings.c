// Built-ins on strings. Lengths and positions count characters, not bytes.
#include "builtins/strings.h"

#include "builtins/arguments.h"
#include "builtins/groups.h"
#include "io/format.h"
#include "io/template.h"
#include "value/utf8.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A string that is being written.
typedef struct {
    FILE *stream;
    char *text;
    size_t length;
} Draft;

static Status draft_open(Runtime *rt, Draft *draft)
{
    *draft = (Draft){0};
    draft->stream = open_memstream(&draft->text, &draft->length);
    return draft->stream ? STATUS_OK : runtime_out_of_memory(rt);
}

// Makes the string if `status`, the outcome of writing it, is a success.
static Status draft_close(Runtime *rt, Draft *draft, Status status, Value *string)
{
    bool failed = ferror(draft->stream);
    if ((fclose(draft->stream) != 0 || failed || !draft->text) && status == STATUS_OK)
        status = runtime_out_of_memory(rt);
    if (status == STATUS_OK)
        status = string_new(rt, draft->text, (int64_t)draft->length, string);
    free(draft->text);
    return status;
}

Status strings_join(Runtime *rt, const Value *args, int count, Value *string)
{
    Draft draft;
    TRY(draft_open(rt, &draft));
    Status status = STATUS_OK;
    for (int i = 0; i < count && status == STATUS_OK; i++)
        status = value_print(rt, draft.stream, args[i], false);
    return draft_close(rt, &draft, status, string);
}

Status strings_format(Runtime *rt, const Builtin *self, const Value *args, int count, Value *string)
{
    const String *format = NULL;
    Draft draft;
    TRY(argument_string(rt, self, "a format string", args[0], &format));
    TRY(draft_open(rt, &draft));
    Status status = template_write(rt, draft.stream, self->name, format, args + 1, count - 1);
    return draft_close(rt, &draft, status, string);
}

static Status call_sprintf(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    return strings_format(rt, self, call->args, call->count, call->results);
}

static Status call_strcat(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    (void)self;
    return strings_join(rt, call->args, call->count, call->results);
}

static Status call_strlen(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const String *string = NULL;
    TRY(argument_string(rt, self, "a string", call->args[0], &string));
    call->results[0] = value_int((int32_t)utf8_count(string->text, string->length));
    return STATUS_OK;
}

static Status call_strfind(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const String *string = NULL;
    const String *part = NULL;
    TRY(argument_string(rt, self, "a string to search", call->args[0], &string));
    TRY(argument_string(rt, self, "a string to search for", call->args[1], &part));
    const char *found =
        memmem(string->text, (size_t)string->length, part->text, (size_t)part->length);
    call->results[0] =
        value_int(found ? (int32_t)utf8_count(string->text, found - string->text) : -1);
    return STATUS_OK;
}

// Whether a number was read from `string` and only blanks follow it.
static bool is_read_whole(const String *string, const char *end)
{
    return end > string->text && end + strspn(end, " \t\r\n") == string->text + string->length;
}

static Status call_str2num(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const char *wanted = "a string that holds one number";
    const String *string = NULL;
    TRY(argument_string(rt, self, wanted, call->args[0], &string));
    char *end = NULL;
    errno = 0;
    int64_t integer = strtoll(string->text, &end, 10);
    if (errno == 0 && is_read_whole(string, end)) {
        call->results[0] =
            value_integer(integer == (int32_t)integer ? ELEM_I32 : ELEM_I64, integer);
        return STATUS_OK;
    }
    double real = rt->scalar == ELEM_F32 ? strtof(string->text, &end) : strtod(string->text, &end);
    if (!is_read_whole(string, end))
        return argument_fail(rt, self, wanted, call->args[0]);
    call->results[0] = value_real(rt->scalar, real);
    return STATUS_OK;
}

static const Builtin table[] = {
    BUILTIN("sprintf", 1, ANY_COUNT, BUILTIN_PURE, call_sprintf,
            "sprintf(format, ...)\n"
            "Fills in a C format, and expands `\\n`, `\\t` and `\\\\` in it. An array becomes a "
            "list of "
            "formatted elements, `%d` keeps the fraction of a real, and `%s` takes any value."),
    BUILTIN("strcat", 1, ANY_COUNT, BUILTIN_PURE, call_strcat,
            "strcat(a, b, ...)\nJoins strings. Other values appear as `print` shows them."),
    BUILTIN("strlen", 1, 1, BUILTIN_PURE, call_strlen, "strlen(s)\nThe number of characters."),
    BUILTIN("strfind", 2, 2, BUILTIN_PURE, call_strfind,
            "strfind(s, part)\nWhere `part` first occurs in `s`, counted from 0, or -1."),
    BUILTIN("num2str", 1, 1, BUILTIN_PURE, call_strcat,
            "num2str(x)\nThe text that `print` shows for `x`."),
    BUILTIN("str2num", 1, 1, BUILTIN_PURE, call_str2num,
            "str2num(s)\nThe integer or real number written in `s`. Other text is an error."),
};

DEFINE_GROUP(string_builtins, "Strings", table);
