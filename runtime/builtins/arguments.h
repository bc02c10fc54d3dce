// Reading the arguments of built-ins. Every failure names the function and shows what was given.
#ifndef QSO_BUILTINS_ARGUMENTS_H
#define QSO_BUILTINS_ARGUMENTS_H

#include "builtins/builtin.h"
#include "value/convert.h"

// "NAME needs WANTED, but got ...".
Status argument_fail(Runtime *rt, const Builtin *self, const char *wanted, Value given);

// An integer or real number, or an array of just one.
Status argument_real(Runtime *rt, const Builtin *self, const char *wanted, Value given,
                     Value *number);
// The same, truncated, from `lowest` to the largest `int`.
Status argument_integer(Runtime *rt, const Builtin *self, const char *wanted, Value given,
                        int64_t lowest, int64_t *integer);
Status argument_axis(Runtime *rt, const Builtin *self, Value given, int *axis);
Status argument_string(Runtime *rt, const Builtin *self, const char *wanted, Value given,
                       const String **string);

// Room to see a number as a vector of one element.
typedef struct {
    Array array;
    NumberSlot storage;
} NumberBox;

// An array of any elements, or a number, which is put in `box`. The result is borrowed.
Status argument_array(Runtime *rt, const Builtin *self, Value given, NumberBox *box,
                      const Array **array);
// The same, but not a cell array.
Status argument_numbers(Runtime *rt, const Builtin *self, Value given, NumberBox *box,
                        const Array **array);

// The numbers in `args`, one after another, where an array gives all of its elements.
typedef struct {
    int count;
    Value items[MAX_RANK];
} NumberList;

// Wants from 1 to MAX_RANK integer or real numbers.
Status argument_list(Runtime *rt, const Builtin *self, const char *wanted, const Value *args,
                     int count, NumberList *list);

typedef struct {
    int rank;
    int64_t extents[MAX_RANK];
} Sizes;

Status argument_sizes(Runtime *rt, const Builtin *self, const Value *args, int count, Sizes *sizes);

// What `size` reports, so at least two axes.
Sizes sizes_of(const Array *array);
// The product of the extents from axis `first` up to, but without, axis `end`.
int64_t sizes_product(const Sizes *sizes, int first, int end);

// Makes a loose array, uninitialised, as the call's first result.
Status result_array(Runtime *rt, BuiltinCall *call, Elem elem, const Sizes *sizes, Array **array);
// A loose `int` vector.
Status result_integers(Runtime *rt, BuiltinCall *call, const int64_t *integers, int count);

#endif
