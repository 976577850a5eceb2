#include "judge/observation.h"

void watch_add(Watch *watch, Watch more)
{
    static const int weights[] = {
        [WATCH_NOT_ASKED] = 0, [WATCH_CLEAN] = 1, [WATCH_COULD_NOT_TELL] = 2, [WATCH_BREACH] = 3};
    if (weights[more.sight] > weights[watch->sight])
        *watch = more;
}
