#include "base/json.h"
#include "protocol/protocol.h"

#include <string.h>

void outcomes_name_apart(Arena *arena, TestOutcomes *outcomes)
{
    json_t *counts = json_object();
    for (EACH(Part, test, outcomes->tests, outcomes->count)) {
        bool is_in_flight =
            test->name == outcomes->in_flight ||
            (test->fate == FATE_UNREACHED && equal(test->name, outcomes->in_flight));
        test->name = first_line(arena, printable(arena, test->name, strlen(test->name)));
        json_int_t count = json_integer_value(json_object_get(counts, test->name)) + 1;
        json_object_set_new(counts, test->name, json_integer(count));
        if (count > 1)
            test->name = format(arena, "%s (%lld)", test->name, (long long)count);
        if (is_in_flight)
            outcomes->in_flight = test->name;
    }
    json_decref(counts);
}
