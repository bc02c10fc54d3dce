// Calls of imported C functions, typed by their prototypes.
#include "infer/rules.h"

// C may store through any pointer that is not const, which can widen a loose array.
static void note_stores(Inference *in, const ForeignType *type, const Fact *argument)
{
    for (int k = 0; k < fact_alternative_count(argument); k++) {
        const Fact *fact = fact_alternative(argument, k);
        if (fact_is_cell(fact))
            site_escape(in, fact);
        else if (fact->kind == FACT_ARRAY)
            site_write(in, fact, foreign_stored_elem(type, fact->elem));
    }
}

static const Fact *result_of(Inference *in, const ForeignType *type)
{
    if (type->depth == 0)
        return type->elem == ELEM_VALUE ? in->none : fact_number(in, type->elem);
    return fact_join(in, fact_simple(in, FACT_NULL),
                     foreign_is_text(type) ? fact_string(in, NULL)
                                           : object_unknown(in, &foreign_handle_class));
}

const Fact *foreign_apply(Frame *frame, const ForeignFunction *function, Operands args)
{
    if (function->refusal)
        return fault_add(frame, FOREIGN_REFUSAL, function->builtin.name, function->refusal);
    for (int k = 0; k < args.count; k++)
        if (foreign_is_written(&function->parameters[k]))
            note_stores(frame->in, &function->parameters[k], args.facts[k]);
    return result_of(frame->in, &function->result);
}
