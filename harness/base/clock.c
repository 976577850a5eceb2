#include "base/clock.h"

#include <time.h>

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    struct timespec span = {whole, (long)((seconds - (double)whole) * 1e9)};
    return nanosleep(&span, NULL) == 0;
}

int clock_milliseconds_until(double deadline)
{
    double left = (deadline - clock_now()) * 1000;
    if (left <= 0)
        return 0;
    return left > 1e9 ? 1000000000 : (int)left + 1;
}

const char *clock_date(Arena *arena, const char *pattern)
{
    char date[64];
    time_t now = time(NULL);
    struct tm parts;
    return copy_bytes(arena, date, strftime(date, sizeof date, pattern, gmtime_r(&now, &parts)));
}
