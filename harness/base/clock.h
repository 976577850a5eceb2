#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/arena.h"

double clock_now(void);                                    // seconds, on a clock that never jumps
bool clock_sleep(double seconds);                          // false if a signal cut it short
int clock_milliseconds_until(double deadline);             // as poll() takes it; never negative
const char *clock_date(Arena *arena, const char *pattern); // now, in UTC, through strftime

#endif
