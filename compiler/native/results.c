// Reads what compiled code leaves behind: totals, variables, results and failures.
#include "native/run.h"

#include "value/indexing.h"
#include "value/number_text.h"

#include <inttypes.h>
#include <string.h>

// A word that holds a number in 64 bits, whatever its type.
static Value wide_number(Elem elem, const void *word)
{
    Value number = {.kind = VALUE_NUMBER,
                    .elem = elem == ELEM_U64        ? ELEM_U64
                            : elem_is_integer(elem) ? ELEM_I64
                                                    : ELEM_F64};
    memcpy(&number.integer, word, sizeof number.integer);
    return number;
}

static Value combine(Op op, Value a, Value b)
{
    return number_apply(op, (OpTyping){a.elem, a.elem}, a, b);
}

// Folds a total into one part of a number.
static Value with_total(const Total *total, Value number, Value sum)
{
    number = number_convert(number, total->elem, NARROW_WRAP);
    if (!elem_is_complex(total->elem))
        return number_convert(
            combine(total->op, number_convert(number, sum.elem, NARROW_WRAP), sum), total->elem,
            NARROW_WRAP);
    bool imaginary = total->offset % 2;
    return value_complex(total->elem, number.real + (imaginary ? 0 : sum.real),
                         number.imag + (imaginary ? sum.real : 0));
}

Status apply_totals(Run *run, const JobResult *result)
{
    const Contract *contract = &run->instance->contract;
    int untouched = -1;
    for (int n = 0; n < contract->totals.count; n++) {
        const Total *total = &contract->totals.items[n];
        Value sum = wide_number(total->elem, &result->outputs[n]);
        for (int64_t tile = 1; tile < result->tile_count; tile++)
            sum = combine(
                total->op, sum,
                wide_number(total->elem, &result->outputs[tile * contract->output_words + n]));
        int64_t offset = total->offset / (elem_is_complex(total->elem) ? 2 : 1);
        Array *array = total->array < 0 ? NULL : run->arrays[total->array];
        if (run->signature.fusion && total->offset == 0) {
            run->total = sum;
        } else if (run->signature.fusion) {
            run->total = value_complex(ELEM_C64, run->total.real, sum.real);
        } else if (!array && total->offset == TOTAL_UPDATED) {
            untouched = sum.integer > 0 ? -1 : total->input;
        } else if (!array && total->input != untouched) {
            Value *home = run->homes.items[total->input - (run->inputs.count - run->homes.count)];
            *home = with_total(total, *home, sum);
        } else if (array && total->offset >= 0 && offset < array->count) {
            array_set(run->engine->rt, array, offset,
                      with_total(total, array_get(array, offset), sum));
        }
    }
    return STATUS_OK;
}

const uint64_t *tile_starts(Run *run, const JobResult *first_pass)
{
    const Contract *contract = &run->instance->contract;
    const Total *total = &contract->totals.items[0];
    uint64_t *starts = ARENA_ARRAY(&run->engine->scratch, uint64_t, first_pass->tile_count);
    Elem wide = wide_number(total->elem, starts).elem;
    Value sum = number_convert(run->inputs.items[total->input], wide, NARROW_WRAP);
    for (int64_t tile = 0; tile < first_pass->tile_count; tile++) {
        starts[tile] = (uint64_t)sum.integer;
        sum =
            combine(OP_ADD, sum,
                    wide_number(total->elem, &first_pass->outputs[tile * contract->output_words]));
    }
    return starts;
}

// Reads the words of one exported number, and moves past them.
static Value take_number(Elem elem, const uint64_t **words)
{
    double parts[2] = {0};
    for (int part = 0; part <= elem_is_complex(elem); part++) {
        const void *word = (*words)++;
        int32_t narrow = 0;
        float single = 0;
        memcpy(&narrow, word, sizeof narrow);
        memcpy(&single, word, sizeof single);
        if (elem_is_integer(elem))
            return value_integer(elem, elem > ELEM_U32    ? wide_number(elem, word).integer
                                       : elem == ELEM_U32 ? (int64_t)(uint32_t)narrow
                                                          : narrow);
        parts[part] = elem_part(elem) == ELEM_F32 ? single : wide_number(elem, word).real;
    }
    return elem_is_complex(elem) ? value_complex(elem, parts[0], parts[1])
                                 : value_real(elem, parts[0]);
}

static Status take_array(Run *run, const JobResult *result, const Export *export, Elem elem,
                         const uint64_t *words, Array **array)
{
    Runtime *rt = run->engine->rt;
    int64_t extents[MAX_RANK];
    for (int axis = 0; axis < export->rank; axis++)
        extents[axis] = export->kind == EXPORT_SMALL ? export->extents[axis]
                                                     : take_number(ELEM_I32, &words).integer;
    TRY(array_new(rt, elem, export->rank, extents, array));
    Array *made = *array;
    made->loose = export->loose && elem_can_be_loose(elem);
    for (int64_t n = 0; export->kind == EXPORT_SMALL && n < made->count; n++)
        array_set(rt, made, n, take_number(elem, &words));
    if (export->kind == EXPORT_SCRATCH && made->count > 0)
        memcpy(made->data, result->scratch[1 + export->source].data,
               (size_t)made->count * elem_size(elem));
    return STATUS_OK;
}

static Status take_export(Run *run, const JobResult *result, const Export *export, Value *value)
{
    const uint64_t *words = NULL;
    for (int64_t tile = result->tile_count - 1; tile >= 0 && (!words || !*words); tile--)
        words = result->outputs + tile * run->instance->contract.output_words + export->word;
    if (!words || !*words)
        return STATUS_OK;
    Elem elem = (Elem)(take_number(ELEM_I32, &words).integer - 1);
    if (export->kind == EXPORT_NUMBER) {
        *value = take_number(elem, &words);
        return STATUS_OK;
    }
    Array *array = export->kind == EXPORT_INPUT ? run->arrays[export->source] : NULL;
    if (array)
        value_retain(value_array(array));
    else
        TRY(take_array(run, result, export, elem, words, &array));
    *value = value_array(array);
    value->mode = (uint8_t) export->mode;
    return STATUS_OK;
}

// All are read before any is stored, since storing one may free an input that another names.
Status apply_exports(Run *run, const JobResult *result, Value *results)
{
    const Contract *contract = &run->instance->contract;
    Value values[contract->exports.count + 1];
    memset(values, 0, sizeof values);
    Status status = STATUS_OK;
    for (int n = 0; n < contract->exports.count && status == STATUS_OK; n++)
        status = take_export(run, result, &contract->exports.items[n], &values[n]);
    for (int n = 0; n < contract->exports.count; n++) {
        int destination = contract->exports.items[n].destination;
        Value *home = results
                          ? &results[destination]
                          : run->homes.items[destination - (run->inputs.count - run->homes.count)];
        bool stores = status == STATUS_OK && values[n].kind != VALUE_NONE;
        value_release(run->engine->rt, stores ? *home : values[n]);
        if (stores)
            *home = values[n];
    }
    return status;
}

static Value take_site_number(Elem elem, const int64_t **values)
{
    if (elem == ELEM_VALUE) {
        const int64_t *forms = *values + 1;
        elem = (Elem)(**values - 1);
        *values += 3;
        forms += !elem_is_integer(elem);
        return take_site_number(elem, &forms);
    }
    Value number = wide_number(elem, (*values)++);
    number.elem = (uint8_t)elem;
    if (elem_is_complex(elem))
        number.imag = wide_number(elem, (*values)++).real;
    return number;
}

static Status take_argument(Runtime *rt, const SiteArgument *argument, const int64_t **values,
                            Value *value)
{
    if (argument->text)
        return string_new(rt, argument->text, (int64_t)strlen(argument->text), value);
    if (argument->length == 0) {
        *value = take_site_number(argument->elem, values);
        return STATUS_OK;
    }
    Array *vector = NULL;
    TRY(array_new(rt, argument->elem, 1, &(int64_t){argument->length}, &vector));
    for (int n = 0; n < argument->length; n++)
        array_set(rt, vector, n, take_site_number(argument->elem, values));
    *value = value_array(vector);
    return STATUS_OK;
}

Status call_site(Runtime *rt, const Site *site, int64_t *values)
{
    Value args[TILE_VALUE_COUNT] = {0};
    Value result = {0};
    const int64_t *next = values;
    Status status = STATUS_OK;
    for (int n = 0; n < site->arguments.count && status == STATUS_OK; n++)
        status = take_argument(rt, &site->arguments.items[n], &next, &args[n]);
    bool draws = site->arguments.count == 0 && strncmp(site->builtin->name, "rand", 4) == 0;
    if (status == STATUS_OK)
        status = builtin_call(rt, site->builtin,
                              &(BuiltinCall){args, site->arguments.count, &result, draws});
    if (status == STATUS_OK && draws)
        memcpy(values, &result.real, sizeof result.real);
    for (int n = 0; n < site->arguments.count; n++)
        value_release(rt, args[n]);
    value_release(rt, result);
    return status;
}

static Status fail_with_values(Runtime *rt, const Site *site, const int64_t *values)
{
    char message[ERROR_CAPACITY];
    size_t length = 0;
    int used = 0;
    for (const char *c = site->text; *c && length < sizeof message - NUMBER_TEXT_CAPACITY; c++) {
        if (used < site->arguments.count && c[0] == '{' && c[1] == '}') {
            Value number = take_site_number(site->arguments.items[used++].elem, &values);
            length += (size_t)snprintf(message + length, sizeof message - length, "%s",
                                       number_text(number).text);
            c++;
        } else {
            message[length++] = *c;
        }
    }
    return runtime_fail(rt, "%.*s", (int)length, message);
}

static void describe_position(const JobResult *result, int rank, Outcome *outcome)
{
    size_t length = 0;
    for (int axis = 0; axis < rank && length < sizeof outcome->position; axis++)
        length += (size_t)snprintf(outcome->position + length, sizeof outcome->position - length,
                                   "%s%" PRId64 "%s",
                                   axis > 0   ? ", "
                                   : rank > 1 ? "["
                                              : "",
                                   result->position[axis], rank > 1 && axis == rank - 1 ? "]" : "");
}

Status explain_failure(Run *run, const JobResult *result, Outcome *outcome)
{
    Runtime *rt = run->engine->rt;
    if (result->failure == FAILURE_INTERRUPTED)
        return STATUS_INTERRUPTED;
    if (result->failure == FAILURE_MEMORY)
        return runtime_fail(rt, "out of memory for a temporary array");
    const Site *site = &run->instance->contract.sites.items[result->failure - FAILURE_FIRST_SITE];
    for (; outcome->trace_count < site->trace_count; outcome->trace_count++) {
        outcome->trace[outcome->trace_count].span = site->trace[outcome->trace_count].span;
        outcome->trace[outcome->trace_count].function = site->trace[outcome->trace_count].function;
    }
    if (run->signature.kind == SUBJECT_KERNEL)
        describe_position(result, run->signature.variant.rank, outcome);
    if (result->host_status != STATUS_OK)
        return result->host_status;
    int64_t values[TILE_VALUE_COUNT];
    memcpy(values, result->values, sizeof values);
    if (site->kind == SITE_INDEX)
        return index_fail(rt, values, values + site->value_count / 2, site->value_count / 2);
    return site->kind == SITE_BUILTIN ? call_site(rt, site, values)
                                      : fail_with_values(rt, site, values);
}
