// Pages for generated code on @os@. Where mprotect will do, name memory/mprotect.h instead.
//
// A hook inside `#if 0` counts as missing, and the cases that need it are UNSUPPORTED. Write its
// body, take away the `#if 0` and `#endif`, and run the case that is named above it.

// Map writable pages, or return NULL.
// Proved by invoke/generated-code.c.
#if 0
static inline void *memory_map(size_t size)
{
}
#endif

// Make them executable and not writable; return 0 or -1.
// Proved by invoke/write-xor-execute.c.
#if 0
static inline int memory_make_executable(void *start, size_t size)
{
}
#endif

// Make them writable again; return 0 or -1.
// Proved by invoke/write-xor-execute.c.
#if 0
static inline int memory_make_writable(void *start, size_t size)
{
}
#endif

// Make instruction fetch see what was written.
// Proved by invoke/cache-flush.c.
#if 0
static inline void memory_flush(void *start, size_t size)
{
}
#endif
