// Bump allocation: compiler data is freed in bulk, one arena for each lifetime.
#ifndef QSO_BASE_ARENA_H
#define QSO_BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

// Allocation never returns NULL: when memory runs out it jumps to `on_exhaustion`, which the entry
// point of each compiler phase sets. So code between the two owns nothing but arena memory.
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *limit;
    jmp_buf *on_exhaustion;
} Arena;

// Zeroed, and aligned for any type.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
// Frees everything; the arena can be used again.
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, (size_t)(count), sizeof(Type)))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A growing array in an arena; all zero is empty.
#define LIST(Type)           \
    struct {                 \
        Type *items;         \
        int count, capacity; \
    }

// Returns storage for at least one more item, moving the list if it is full.
void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t size)
    __attribute__((returns_nonnull));

// The item is evaluated first, so computing it may itself push to the list.
#define LIST_PUSH(arena, list, ...)                                                        \
    do {                                                                                   \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                \
        (list)->items = arena_grow(arena, (list)->items, (list)->count, &(list)->capacity, \
                                   sizeof(__typeof__(pushed_)));                           \
        (list)->items[(list)->count++] = pushed_;                                          \
    } while (0)

#endif
