// Thread stacks on @os@. stack/linux.h is an example.
//
// A hook inside `#if 0` counts as missing, and the cases that need it are UNSUPPORTED. Write its
// body, take away the `#if 0` and `#endif`, and run the case that is named above it.

// Set range->low and range->high for the calling thread; return 0 or an error number.
// Proved by gc/stack-bounds-main.c and gc/stack-bounds-thread.c.
#if 0
static inline int stack_bounds(struct stack_range *range)
{
}
#endif
