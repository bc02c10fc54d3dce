// A hash table from names to pointers, in an arena.
#ifndef QSO_BASE_NAME_TABLE_H
#define QSO_BASE_NAME_TABLE_H

#include "base/arena.h"

// All zero is empty.
typedef struct {
    struct NameEntry *entries;
    size_t count, capacity;
} NameTable;

// NULL if the name is absent.
void *name_table_get(const NameTable *table, const char *name);
// Borrows `name`.
void name_table_set(Arena *arena, NameTable *table, const char *name, void *value);

#endif
