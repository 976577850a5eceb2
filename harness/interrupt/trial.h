// What the search and the telling of its outcome share.
#ifndef INTERRUPT_TRIAL_H
#define INTERRUPT_TRIAL_H

#include "interrupt/hits.h"
#include "interrupt/search.h"

// qemu is some ten times slower when it runs one instruction at a time.
enum { SLOWDOWN = 10, TRIES = 3, SLACK_SECONDS = 5, SIGNALS_A_SECOND = 1000 };

typedef struct {
    LandingPart part;
    const char *keys; // as in Aim
} Choice;

typedef struct {
    Choice choice;
    Attempt attempt;
    Landings landings;
} Trial;

typedef struct {
    Arena *arena;
    const Quarry *quarry;
    const char *event;
    Lane lane; // under that
    double seconds;
    Interruption *found;
} Search;

typedef enum { SEEN_ONCE, NEEDS_SEVERAL, FAILS_ANYWHERE, NARROWED } Conclusion;

Trial search_try_on(const Search *search, Lane lane, Choice choice); // search.c

// telling.c: makes that failure the outcome of the search.
void search_tell(const Search *search, const Trial *failing, Conclusion conclusion);

#endif
