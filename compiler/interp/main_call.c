// Calls `main` with the words of the command line, converted to its parameters' types.
#include "interp/machine.h"

#include "interp/phrase.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Variable *main;
    char *const *words;
    int count;
    bool misused;
} Invocation;

// Reads a decimal number at the start of `text`, and returns what follows it, or NULL. Names that
// strtod would take, such as "nan" and "infinity", stay words.
static const char *scan_number(const char *text, Value *number)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!isdigit((unsigned char)digits[*digits == '.']) || strpbrk(digits, "xX"))
        return NULL;
    char *real_end;
    char *integer_end;
    double real = strtod(text, &real_end);
    errno = 0;
    int64_t integer = strtoll(text, &integer_end, 10);
    if (integer_end != real_end || errno != 0)
        *number = value_real(ELEM_F64, real);
    else
        *number = value_integer(integer == (int32_t)integer ? ELEM_I32 : ELEM_I64, integer);
    return real_end;
}

static bool parse_number(const char *word, Value *number)
{
    const char *rest = scan_number(word, number);
    return rest && *rest == '\0';
}

// Reads "1,2,3" or "[1, 2, 3]"; leaves `*vector` alone if the word is neither.
static Status parse_vector(Runtime *rt, const char *word, Value *vector)
{
    bool bracketed = *word == '[';
    Operands items;
    operands_init(&items);
    Status status = STATUS_OK;
    const char *rest = word + bracketed;
    for (bool more = *rest != ']'; more && status == STATUS_OK; rest += more) {
        Value number;
        rest = scan_number(rest + strspn(rest, " "), &number);
        if (!rest)
            break;
        status = operands_push(rt, &items, number, NULL);
        rest += strspn(rest, " ");
        more = *rest == ',';
    }
    if (status == STATUS_OK && rest && strcmp(rest, bracketed ? "]" : "") == 0)
        status = value_stack(rt, items.values, items.count, vector);
    operands_free(rt, &items);
    return status;
}

static bool fits_exactly(const Runtime *rt, Value number, Elem elem)
{
    Value converted = number_convert(number, elem, NARROW_SATURATE);
    return value_equal(rt, number_convert(converted, number.elem, NARROW_SATURATE), number);
}

// Leaves VALUE_NONE if the word does not suit the parameter.
static Status convert_word(Runtime *rt, const Parameter *parameter, const char *word, Value *value)
{
    const TypeSpec *spec = parameter->type;
    SpecKind kind = spec ? spec->kind : SPEC_ANY;
    if (kind == SPEC_ARRAY && parameter->variadic) {
        spec = spec->element;
        kind = spec->kind;
    }
    if (kind == SPEC_ARRAY)
        return parse_vector(rt, word, value);
    Value number;
    bool numeric = kind != SPEC_STRING && parse_number(word, &number);
    if (kind == SPEC_NUMBER) {
        if (numeric && (!elem_is_integer(spec->elem) || fits_exactly(rt, number, spec->elem)))
            *value = number;
        return STATUS_OK;
    }
    if (!numeric)
        return string_new(rt, word, (int64_t)strlen(word), value);
    *value = number.elem == ELEM_F64 ? value_real(rt->scalar, number.real) : number;
    return STATUS_OK;
}

static bool takes_count(const Function *function, int count)
{
    int required = 0;
    bool variadic = false;
    for (int p = 0; p < function->parameters.count; p++) {
        const Parameter *parameter = &function->parameters.items[p];
        variadic |= parameter->variadic;
        if (!parameter->variadic && !parameter->default_value)
            required = p + 1;
    }
    return count >= required && (variadic || count <= function->parameters.count);
}

static Status misuse(Interp *in, Invocation *invocation, const Function *function)
{
    Phrase form = {0};
    phrase_add_signature(&form, function, in->rt->scalar);
    failure_help(&in->failure, "the program's arguments go to %s", form.text);
    invocation->misused = true;
    return STATUS_ERROR;
}

static Status convert_words(Interp *in, Invocation *invocation, const Function *function,
                            Operands *args)
{
    const Parameter *parameter = function->parameters.items;
    for (int k = 0; k < invocation->count; k++) {
        Value value = {0};
        TRY(convert_word(in->rt, parameter, invocation->words[k], &value));
        TRY(operands_push(in->rt, args, value, NULL));
        if (parameter->type && (value.kind == VALUE_NONE ||
                                (!parameter->variadic && !spec_fit(parameter->type, value)))) {
            runtime_fail(in->rt, "the argument '%s' has type %s, but is given '%s'",
                         parameter->variable->name, spec_text(parameter->type, in->rt->scalar).text,
                         invocation->words[k]);
            return misuse(in, invocation, function);
        }
        parameter += !parameter->variadic;
    }
    return STATUS_OK;
}

static Status call_closure(Interp *in, Invocation *invocation, Closure *overloads)
{
    const Function *latest = overloads->code;
    Closure *closure = overloads;
    while (closure && !takes_count(closure->code, invocation->count))
        closure = closure->overload;
    if (!closure) {
        runtime_fail(in->rt, "too %s arguments: the program is given %d",
                     invocation->count > latest->parameters.count ? "many" : "few",
                     invocation->count);
        return misuse(in, invocation, latest);
    }
    Operands args;
    operands_init(&args);
    Value unused = {0};
    Status status = convert_words(in, invocation, closure->code, &args);
    if (status == STATUS_OK)
        status = invoke_closure(
            in, closure,
            &(Call){.span = invocation->main->span, .args = &args, .results = &unused});
    if (status == STATUS_OK)
        value_release(in->rt, unused);
    operands_free(in->rt, &args);
    return status;
}

static Status call_main(Interp *in, void *argument)
{
    Invocation *invocation = argument;
    Value main = interp_global(in, invocation->main);
    if (main.kind != VALUE_CLOSURE)
        return STATUS_OK;
    Status status = call_closure(in, invocation, main.closure);
    if (status != STATUS_OK && in->failure.site_count == 0)
        failure_locate(&in->failure, invocation->main->span, NULL);
    return status;
}

Status interp_run_main(Interp *in, const Module *module, char *const *words, int count,
                       bool *misused)
{
    Invocation invocation = {module->main, words, count, false};
    Status status = run_reported(in, call_main, &invocation);
    *misused = invocation.misused;
    return status;
}
