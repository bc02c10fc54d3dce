// Open addressing with linear probing.
#include "base/word_map.h"

enum { FIRST_CAPACITY = 16 };

typedef struct WordEntry {
    uint64_t key;
    void *value;
} WordEntry;

static WordEntry *find_entry(const WordMap *map, uint64_t key)
{
    size_t at = word_mix(0, key) & (map->capacity - 1);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *word_map_get(const WordMap *map, uint64_t key)
{
    return map->count > 0 ? find_entry(map, key)->value : NULL;
}

static void grow(Arena *arena, WordMap *map)
{
    WordMap old = *map;
    size_t capacity = old.capacity > 0 ? 4 * old.capacity : FIRST_CAPACITY;
    *map = (WordMap){ARENA_ARRAY(arena, WordEntry, capacity), old.count, capacity};
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void word_map_set(Arena *arena, WordMap *map, uint64_t key, void *value)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(arena, map);
    WordEntry *entry = find_entry(map, key);
    map->count += !entry->value;
    *entry = (WordEntry){key, value};
}
