// A call is known by its bytes, and it has returned when the address after it is reached. A frame
// that is taken off wrongly, or left on, spoils only the outer callers of later sites.
#include "ledger.h"

enum { MARK_COUNT = 1 << 24, MOST_SKIPPED = 32 };
enum { IS_RETURNED_TO = 1, IS_CALLED = 2 };

static BytePatterns calls;
static unsigned char *marks; // by the low bits of an address

void stack_start(const char *patterns)
{
    marks = allocate(MARK_COUNT);
    calls = patterns_read(patterns);
}

bool is_call(const unsigned char *bytes, size_t size)
{
    return patterns_fit(&calls, bytes, size);
}

static void set_mark(uint64_t address, int mark)
{
    if (!(marks[address % MARK_COUNT] & mark))
        marks[address % MARK_COUNT] |= mark;
}

// longjmp and exceptions skip frames.
static bool take_return(CallStack *stack, uint64_t address)
{
    for (int skipped = 0; skipped < MOST_SKIPPED; skipped++) {
        unsigned char place = (unsigned char)(stack->top - skipped);
        if (stack->frames[place].return_address == address) {
            stack->frames[place].return_address = 0;
            stack->top = (unsigned char)(place - 1);
            return true;
        }
    }
    return false;
}

bool stack_enter(CallStack *stack, Stretch *stretch)
{
    Stretch *previous = stack->previous;
    uint64_t start = stretch->start;
    stack->previous = stretch;
    if (!previous || previous->end == start)
        return false;
    uint32_t caller = stack->frames[stack->top].site;
    int mark = marks[start % MARK_COUNT];
    if (previous->calls) {
        stack->frames[++stack->top].return_address = previous->end;
        set_mark(previous->end, IS_RETURNED_TO);
        set_mark(start, IS_CALLED);
    } else if (mark & IS_RETURNED_TO && take_return(stack, start)) {
        return true;
    } else if (!(mark & IS_CALLED) || stack->frames[stack->top].callee == start) {
        return false;
    }
    // A jump to a function that others call is a tail call, which keeps its caller's frame.
    stack->frames[stack->top].callee = start;
    stack->frames[stack->top].site = site_of_spot(caller, &previous->exit);
    return true;
}
