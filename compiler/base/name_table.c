// Open addressing with linear probing, at most half full.
#include "base/name_table.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

typedef struct NameEntry {
    const char *name;
    void *value;
} NameEntry;

// FNV-1a.
static uint32_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash;
}

static NameEntry *probe(const NameTable *table, const char *name)
{
    for (size_t at = hash_name(name);; at++) {
        NameEntry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->name || strcmp(entry->name, name) == 0)
            return entry;
    }
}

static void grow(Arena *arena, NameTable *table)
{
    NameTable grown = {.count = table->count,
                       .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    grown.entries = ARENA_ARRAY(arena, NameEntry, grown.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].name)
            *probe(&grown, table->entries[i].name) = table->entries[i];
    *table = grown;
}

void *name_table_get(const NameTable *table, const char *name)
{
    return table->capacity ? probe(table, name)->value : NULL;
}

void name_table_set(Arena *arena, NameTable *table, const char *name, void *value)
{
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    NameEntry *entry = probe(table, name);
    table->count += !entry->name;
    *entry = (NameEntry){name, value};
}
