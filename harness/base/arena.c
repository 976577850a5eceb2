#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ARENA_BLOCK_SIZE
#define ARENA_BLOCK_SIZE 32768
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used, size;
    max_align_t bytes[];
} ArenaBlock;

static ArenaBlock *add_block(ArenaBlock **link, size_t size)
{
    ArenaBlock *block = malloc(sizeof *block + size);
    if (!block)
        abort();
    *block = (ArenaBlock){.next = *link, .size = size};
    *link = block;
    return block;
}

static size_t aligned(size_t size)
{
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

void *arena_alloc(Arena *arena, size_t size)
{
    ArenaBlock *block = arena->block;
    // A large request goes behind the current block, whose free room is still of use.
    if (size > ARENA_BLOCK_SIZE / 4) {
        block = add_block(block ? &block->next : &arena->block, size);
    } else {
        size = aligned(size);
        if (!block || block->size - block->used < size)
            block = add_block(&arena->block, ARENA_BLOCK_SIZE);
    }
    void *memory = (char *)block->bytes + block->used;
    block->used += size;
    return memset(memory, 0, size);
}

void arena_free(Arena *arena)
{
    while (arena->block) {
        ArenaBlock *next = arena->block->next;
        free(arena->block);
        arena->block = next;
    }
}

void *arena_grow(Arena *arena, void *array, size_t count, size_t element_size)
{
    // The capacity is the count rounded up to a power of two, so it need not be stored.
    if (count & (count - 1))
        return array;
    void *larger = arena_alloc(arena, (count ? count * 2 : 1) * element_size);
    return count ? memcpy(larger, array, count * element_size) : larger;
}

char *copy_bytes(Arena *arena, const void *bytes, size_t size)
{
    char *text = arena_alloc(arena, size + 1);
    return size ? memcpy(text, bytes, size) : text;
}

char *copy(Arena *arena, const char *text)
{
    return text ? copy_bytes(arena, text, strlen(text)) : NULL;
}

char *format_list(Arena *arena, const char *pattern, va_list values)
{
    char draft[256];
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(draft, sizeof draft, pattern, again);
    va_end(again);
    if (length < (int)sizeof draft)
        return copy_bytes(arena, draft, length < 0 ? 0 : (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, pattern, values);
    return text;
}

char *format(Arena *arena, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    char *text = format_list(arena, pattern, values);
    va_end(values);
    return text;
}
