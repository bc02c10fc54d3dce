// Strings and closures.
#include "value/value.h"

#include "memory/pool.h"
#include "value/heap.h"

#include <string.h>

static size_t string_bytes(int64_t length)
{
    return sizeof(String) + (size_t)length + 1;
}

Status string_new(Runtime *rt, const char *text, int64_t length, Value *string)
{
    String *made = pool_allocate(rt->pool, string_bytes(length));
    if (!made)
        return runtime_out_of_memory(rt);
    made->counted.references = 1;
    made->length = length;
    if (text)
        memcpy(made->text, text, (size_t)length);
    made->text[length] = '\0';
    *string = (Value){.kind = VALUE_STRING, .string = made};
    return STATUS_OK;
}

void string_free(Runtime *rt, String *string)
{
    pool_release(rt->pool, string, string_bytes(string->length));
}

// The link comes first, in the same block.
static size_t closure_bytes(int captures)
{
    return sizeof(HeapLink) + sizeof(Closure) + (size_t)captures * sizeof(Value);
}

Status closure_new(Runtime *rt, const void *code, const char *name, int captures, Value *closure)
{
    HeapLink *link = pool_allocate(rt->pool, closure_bytes(captures));
    if (!link)
        return runtime_out_of_memory(rt);
    Closure *made = (Closure *)(link + 1);
    *made = (Closure){{1}, link, code, name, NULL, captures};
    memset(made->captures, 0, (size_t)captures * sizeof(Value));
    *closure = (Value){.kind = VALUE_CLOSURE, .closure = made};
    heap_enter(rt->heap, link, *closure);
    return STATUS_OK;
}

void closure_free(Runtime *rt, Closure *closure)
{
    pool_release(rt->pool, closure->link, closure_bytes(closure->capture_count));
}
