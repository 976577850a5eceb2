// Seeded properties of the two searches, against synthetic oracles with skips, pairs and flakes.
#include "bisect/solve.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#undef fail
#include <cmocka.h>

enum { ROUNDS = 400 };

typedef struct {
    unsigned seed;
    int fail_percent;
    bool is_subset, fixed;
    size_t culprits[3], culprit_count;
    size_t skip_start, skip_end; // points that do not build, or in a subset that clash together
} World;

static size_t below(World *world, size_t limit)
{
    return (size_t)rand_r(&world->seed) % limit;
}

static RunReport observe(void *context, const char *key, bool afresh)
{
    World *world = context;
    size_t point = world->is_subset ? 0 : strtoul(key, NULL, 10);
    bool changed = true;
    (void)afresh;
    for (size_t i = 0; i < world->culprit_count; i++)
        changed = changed &&
                  (world->is_subset ? key[world->culprits[i]] == '1' : point >= world->culprits[i]);
    if (world->is_subset ? key[world->skip_start] == '1' && key[world->skip_end] == '0'
                         : point >= world->skip_start && point < world->skip_end)
        return (RunReport){point % 2 ? RUN_UNTESTABLE : RUN_FAILED, .text = "something else"};
    bool fails = changed != world->fixed && (int)below(world, 100) < world->fail_percent;
    return (RunReport){fails ? RUN_FAILED : RUN_PASSED, .text = "the fault"};
}

static const char *label(void *context, const char *key)
{
    (void)context;
    return key;
}

static void ignore(const char *line)
{
    (void)line;
}

static Referee make_judge(Arena *arena, World *world)
{
    Referee referee = {arena, observe, ignore, label, world, .fixed = world->fixed};
    referee_start(&referee);
    return referee;
}

static void ordered_finds_the_point_or_its_range(void **state)
{
    for (unsigned round = 0; round < ROUNDS * 3; round++) {
        World world = {round, round % 3 == 2 ? 30 + (int)round % 60 : 100, .fixed = round % 5 == 0,
                       .culprit_count = 1};
        size_t count = 1 + below(&world, 500), bound = 4;
        world.culprits[0] = 1 + below(&world, count);
        if (round % 3) {
            world.skip_start = 1 + below(&world, count);
            world.skip_end = world.skip_start + below(&world, (count - world.skip_start) / 4 + 1);
        }
        Referee referee = make_judge(*state, &world);
        Boundary found;
        assert_true(solve_ordered(&referee, count, &found));
        bool hidden = world.skip_end > world.skip_start && world.culprits[0] >= world.skip_start &&
                      world.culprits[0] <= world.skip_end;
        assert_int_equal(found.before + 1, hidden ? world.skip_start : world.culprits[0]);
        assert_int_equal(found.after, hidden ? world.skip_end : world.culprits[0]);
        for (size_t left = count - 1; left; left /= 2)
            bound++;
        assert_true(round % 3 || referee.steps <= bound);
        referee_end(&referee);
        arena_free(*state);
    }
}

static void subset_finds_those_that_fail_only_together(void **state)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        World world = {round, round % 3 == 2 ? 60 : 100, true, round % 5 == 0,
                       .culprit_count = 1 + round % 3};
        size_t count = 2 + below(&world, 100);
        bool chosen[102], wanted[102] = {0}, exact;
        for (size_t i = 0; i < world.culprit_count; i++)
            wanted[world.culprits[i] = below(&world, count)] = true;
        if (round % 2) {
            world.skip_start = below(&world, count);
            world.skip_end = below(&world, count);
        }
        Referee referee = make_judge(*state, &world);
        assert_true(solve_subset(&referee, count, chosen, &exact));
        for (size_t i = 0; i < count; i++)
            assert_true(exact ? chosen[i] == wanted[i] : chosen[i] >= wanted[i]);
        assert_true(exact || round % 2);
        referee_end(&referee);
        arena_free(*state);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(ordered_finds_the_point_or_its_range, &arena),
        cmocka_unit_test_prestate(subset_finds_those_that_fail_only_together, &arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
