// Runs an instance on actual values, and turns what it leaves back into values and errors.
#ifndef QSO_NATIVE_RUN_H
#define QSO_NATIVE_RUN_H

#include "native/instance.h"

// One use of a subject. It lives in the engine's scratch arena.
typedef struct {
    Engine *engine;
    Subject *subject;
    Signature signature;
    LIST(Value) inputs;  // Borrowed.
    LIST(Value *) homes; // Where each of the signature's variables lives.
    Value *globals, *locals;
    Instance *instance;
    Array **arrays; // Those of the instance's contract.
    bool returned;
} Run;

void run_add_input(Run *run, Value value);
// Adds the variables of a loop, if it is one, and the globals.
void run_complete(Run *run);

typedef enum { READY, UNAVAILABLE, NEEDS_WIDENING } Readiness;

// Finds the instance that suits the inputs, their aliasing and their sizes.
Readiness run_choose_instance(Run *run);
// Widens the loose arrays that the instance stores wider numbers into.
Status run_widen_arrays(Run *run);
Job run_job(Run *run, const Grid *grid);
// `results` receives the exports of a function; those of a loop go to its variables.
Status run_execute(Run *run, const Job *job, Value *results, Outcome *outcome);

// results.c

Status apply_totals(Run *run, const JobResult *result);
Status apply_exports(Run *run, const JobResult *result, Value *results);
Status call_site(Runtime *rt, const Site *site, int64_t *values);
// Fills in the outcome, and returns the failure with its message.
Status explain_failure(Run *run, const JobResult *result, Outcome *outcome);

#endif
