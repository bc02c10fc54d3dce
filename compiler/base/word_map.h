// A hash table from machine words, such as addresses, to pointers, in an arena.
#ifndef QSO_BASE_WORD_MAP_H
#define QSO_BASE_WORD_MAP_H

#include "base/arena.h"

#include <stdint.h>

// All zero is empty.
typedef struct {
    struct WordEntry *entries;
    size_t count, capacity;
} WordMap;

// NULL if the key is absent.
void *word_map_get(const WordMap *map, uint64_t key);
// `value` must not be NULL.
void word_map_set(Arena *arena, WordMap *map, uint64_t key, void *value);

// Folds a word into a hash.
static inline uint64_t word_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

#endif
