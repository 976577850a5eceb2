// Memory that is freed all at once. A function that takes an arena returns memory owned by it.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// As in `for (EACH(const Cell, cell, plan->cells, plan->cell_count))`. An empty array may be NULL.
// clang-format off
#define EACH(Type, at, array, count) Type *at = (array); (at) && (at) < (array) + (count); (at)++
// clang-format on

// An arena that is all zeros is empty and ready.
typedef struct Arena {
    struct ArenaBlock *block;
} Arena;

// Zeroed and aligned for any type. Aborts when the machine has no memory left.
void *arena_alloc(Arena *arena, size_t size);
void arena_free(Arena *arena);

char *copy(Arena *arena, const char *text);
char *copy_bytes(Arena *arena, const void *bytes, size_t size); // adds a NUL
char *format(Arena *arena, const char *pattern, ...) PRINTF_LIKE(2, 3);
char *format_list(Arena *arena, const char *pattern, va_list values) PRINTF_LIKE(2, 0);

// Adds a zeroed element to an array that only APPEND has grown, and points at it. Earlier
// pointers into the array go stale.
#define APPEND(arena, array, count)                                                                \
    ((array) = arena_grow((arena), (array), (count), sizeof *(array)), &(array)[(count)++])
void *arena_grow(Arena *arena, void *array, size_t count, size_t element_size);

#endif
