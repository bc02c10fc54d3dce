// What the resolver hands to the rewriter: `reduction` rules and calls of meta functions.
#ifndef QSO_IR_RULE_H
#define QSO_IR_RULE_H

#include "ir/ir.h"

// What a rule does with one of its variables.
enum {
    USE_MATCHED = 1, // The pattern has it as an operand.
    USE_BOUND = 2,   // The pattern has it as the name in `name = value`.
    USE_READ = 4,    // The replacement mentions it.
    USE_PRIVATE = 8, // It is assigned or captured, so its operand must be in a temporary.
};

// The trees are templates: they belong to no function of the Program, and no pass changes them.
struct Reduction {
    Span span;
    const Function *form; // Its parameters are the rule's variables, and are its first locals.
    const unsigned *uses; // By variable.
    Expr *pattern, *replacement;
    Expr *guard;   // NULL if there is no `where`.
    bool standard; // It comes with qso.
};

// The position of one of the rule's variables, or -1.
int rule_variable(const Reduction *rule, const Expr *expr);
int rule_variable_named(const Reduction *rule, const char *name);

// X(enumerator, name, arguments, form). `$subs(a = b, e)` has the arguments a, b and e.
#define META_TABLE(X)                                                        \
    X(META_EVAL, "$eval", 1, "$eval(expression)")                            \
    X(META_STR, "$str", 1, "$str(expression)")                               \
    X(META_SUBS, "$subs", 2, "$subs(old = new, expression)")                 \
    X(META_CHECK, "$check", 1, "$check(condition)")                          \
    X(META_ASSUMP, "$assump", 1, "$assump(variable)")                        \
    X(META_SIMPLIFY, "$simplify", 1, "$simplify(condition)")                 \
    X(META_SPECIALIZE, "$specialize", 2, "$specialize(function, condition)") \
    X(META_INLINE, "$inline", 1, "$inline(lambda)")                          \
    X(META_UBOUND, "$ubound", 1, "$ubound(expression)")                      \
    X(META_FTYPE, "$ftype", 1, "$ftype(\"__device__\")")                     \
    X(META_TARGET, "$target", 1, "$target(\"cpu\")")                         \
    X(META_UNASSERT, "unassert", 1, "unassert(condition)")

typedef enum {
    META_NONE,
#define META_ENUMERATOR(meta, name, arguments, form) meta,
    META_TABLE(META_ENUMERATOR)
#undef META_ENUMERATOR
} Meta;

// Until it is rewritten, a meta function is a call of an EXPR_FAIL that has its name.
Meta expr_meta(const Expr *expr);

#endif
