#include "abi/sweep.h"

#include "abi/shrink.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/signals.h"

#include <inttypes.h>
#include <string.h>

enum { SEEN_LIMIT = 1 << 20 };

typedef struct {
    const Sweep *sweep;
    Oracle oracle;
    Journal *journal;
    Results *results;
    Check *checks, *shrunk; // side by side; `shrunk` has no text where the check did not fail
    const char **names;
    size_t count;
    Error *error;
} State;

static const char *const tellings[] = {"when the runtime calls C", "when C calls the runtime back",
                                       "when the runtime invokes it by reflection"};

bool sweep_is_possible(Arena *arena, const Lane *lane, Error *error)
{
    if (lane->route == ROUTE_BUILD_ONLY)
        return fail(error, "%s runs nothing on the build-only route; give --host %s=DEST",
                    lane->target->name, lane->target->name);
    return language_find(lane_get(arena, lane, "abi")) ||
           fail(error,
                "%s: `abi` cannot write programs for %s; its key 'abi' must be c, libffi, csharp "
                "or lua",
                path_shown(arena, lane->runtime->path), lane->label);
}

static bool record(State *state, const char *name, const Verdict *verdict, const char *text,
                   json_t *more)
{
    Arena scratch = {0};
    const Lane *lane = state->oracle.lane;
    json_t *cell =
        json_pack("{sosososo}", "case", json_text(name), "target", json_text(lane->target->name),
                  "runtime", json_text(lane->label), "route", json_text(route_name(lane->route)));
    json_object_update_new(cell, verdict_to_json(verdict));
    json_set_text(cell, "signature", text ? c_prototype(&scratch, text) : NULL);
    json_object_update_new(cell, more ? more : json_object());
    const char *line = json_line(&scratch, cell);
    json_decref(cell);
    bool good = journal_append(state->journal, line, state->error) &&
                results_add(state->results, line, state->error);
    arena_free(&scratch);
    return good;
}

static const char *describe(Arena *arena, Check check, const char *detail)
{
    return format(arena, "%s, %s: %s", c_prototype(arena, check.text), tellings[check.direction],
                  detail);
}

// A batch has other values than the reproducer, so none of its own may be quoted for that.
static const char *detail_alone(State *state, Check check, const Cell *cell, const Verdict *verdict)
{
    Arena *arena = state->oracle.arena;
    Error unused;
    Strings lines = {.arena = arena};
    char *seen = file_read_text(
        arena, format(arena, "%s/%s/work/seen", state->journal->folder, cell_folder(arena, cell)),
        SEEN_LIMIT, &unused);
    for (const char *line; seen && (line = next_line(&seen));)
        strings_add(&lines, line);
    Finding alone = finding_from(arena, check, 0, &lines, 0), in_batch;
    oracle_knows(&state->oracle, check, &in_batch);
    return alone.answer == CHECK_WRONG      ? alone.detail
           : in_batch.answer == CHECK_WRONG ? verdict->reason
                                            : in_batch.detail;
}

// Writes the case and runs it. In a batch, a check may have suffered from the one before it.
static Verdict reproduce(State *state, Check check, json_t *details)
{
    Arena *arena = state->oracle.arena;
    const Lane *lane = state->oracle.lane;
    const Language *language = state->oracle.language;
    Case *subject = arena_alloc(arena, sizeof *subject);
    subject->name =
        format(arena, "%s-%s-%08" PRIx32 "%s", language->name, direction_name(check.direction),
               (uint32_t)hash_text(0, check.text), language->extension);
    subject->path = format(arena, "%s/reproducers/%s", state->journal->folder, subject->name);
    const char *story = format(arena, "Every value arrives intact %s:\n  %s",
                               tellings[check.direction], c_prototype(arena, check.text));
    const char *text = write_reproducer(arena, language, check, story, state->oracle.native_flags);
    case_parse(arena, subject, copy(arena, text));
    if (!folder_make(path_folder(arena, subject->path), state->error) ||
        !file_write(subject->path, text, strlen(text), state->error))
        return (Verdict){STATUS_UNRESOLVED, .reason = copy(arena, state->error->text)};
    Cell cell = {.subject = subject, .lane = lane};
    Verdict verdict = cell_run_apart(arena, &cell, &state->sweep->cell);
    if (verdict.status == STATUS_FAIL || verdict.status == STATUS_TIMEOUT) {
        json_t *as_run =
            json_loads(cell_json(arena, &cell, &verdict, &state->sweep->cell), 0, NULL);
        json_set_text(details, "reproducer", subject->path);
        json_set_text(details, "source", subject->path);
        json_object_set(details, "repeat", json_object_get(as_run, "repeat"));
        json_object_set(details, "log", json_object_get(as_run, "log"));
        json_decref(as_run);
        verdict.reason = describe(arena, check, detail_alone(state, check, &cell, &verdict));
    } else {
        remove_tree(subject->path);
    }
    return verdict;
}

static bool alike(Check a, Check b)
{
    return a.direction == b.direction && equal(a.text, b.text);
}

// Returns the verdict for the first of those that shrank alike, and sets what it stands for.
static Verdict confirm(State *state, size_t index, Check *check, json_t *details)
{
    Arena *arena = state->oracle.arena;
    Finding finding;
    *check = state->shrunk[index];
    Verdict alone = reproduce(state, *check, details);
    if (alone.status == STATUS_PASS && !alike(*check, state->checks[index]))
        alone = reproduce(state, *check = state->checks[index], details);
    oracle_knows(&state->oracle, *check, &finding);
    if (alone.status == STATUS_PASS)
        return (Verdict){STATUS_UNRESOLVED,
                         .reason = format(arena,
                                          "%s; but alone it passes, so it rests on what ran before "
                                          "it, or on its values",
                                          describe(arena, *check, finding.detail))};
    return (Verdict){alone.status, .reason = alone.reason, .seconds = alone.seconds};
}

static bool record_as_found(State *state, size_t index)
{
    Check check = state->checks[index];
    Finding finding;
    oracle_knows(&state->oracle, check, &finding);
    Verdict verdict = {finding.answer == CHECK_HOLDS     ? STATUS_PASS
                       : finding.answer == CHECK_REFUSED ? STATUS_UNSUPPORTED
                       : finding.answer == CHECK_HUNG    ? STATUS_TIMEOUT
                                                         : STATUS_FAIL,
                       .reason = finding.detail};
    if (finding.answer > CHECK_REFUSED)
        verdict.reason = describe(state->oracle.arena, check, finding.detail);
    return record(state, state->names[index], &verdict, check.text, NULL);
}

static bool record_failure(State *state, size_t index)
{
    size_t first = 0, count = 0;
    while (!alike(state->shrunk[first], state->shrunk[index]))
        first++;
    if (first < index) {
        Verdict same = {
            STATUS_BLOCKED,
            format(state->oracle.arena, "it shrinks to the same fault as %s", state->names[first]),
            .rung = state->names[first]};
        return record(state, state->names[index], &same, state->checks[index].text, NULL);
    }
    for (size_t i = index; i < state->count; i++)
        count += alike(state->shrunk[i], state->shrunk[index]);
    Check check;
    json_t *details = json_pack("{sI}", "count", (json_int_t)count);
    json_set_text(details, "original", c_prototype(state->oracle.arena, state->checks[index].text));
    Verdict verdict = confirm(state, index, &check, details);
    if (signals_interrupted()) {
        json_decref(details);
        return record_as_found(state, index);
    }
    if (count > 1)
        verdict.reason = format(state->oracle.arena, "%s (%zu signatures shrink to this)",
                                verdict.reason, count);
    return record(state, state->names[index], &verdict, check.text, details);
}

// Either the checks that failed, or the others. One that never ran gets no cell.
static bool record_checks(State *state, bool failed)
{
    bool good = true;
    for (size_t i = 0; i < state->count && good; i++) {
        Finding finding;
        if (oracle_knows(&state->oracle, state->checks[i], &finding) &&
            (finding.answer > CHECK_REFUSED) == failed)
            good = state->shrunk[i].text && !signals_interrupted() ? record_failure(state, i)
                                                                   : record_as_found(state, i);
    }
    return good;
}

static void plan_checks(State *state)
{
    Arena *arena = state->oracle.arena;
    Strings texts = signatures_generate(arena, state->sweep->seed, state->sweep->count),
            names = {.arena = arena};
    for (size_t i = 0; i < texts.count; i++) {
        Signature signature = signature_parse(arena, texts.items[i]);
        for (Direction direction = 0; direction < DIRECTION_COUNT; direction++)
            if (state->oracle.language->can_check(&signature, direction)) {
                *APPEND(arena, state->checks, state->count) = (Check){texts.items[i], direction};
                // The hash keeps `diff` from pairing the cells of two seeds.
                strings_add(&names,
                            format(arena, "abi-%s/%04zu-%06" PRIx32, direction_name(direction), i,
                                   (uint32_t)hash_text(0, texts.items[i]) >> 8));
            }
    }
    state->names = names.items;
    state->shrunk = arena_alloc(arena, state->count * sizeof(Check));
}

static bool shrink_failures(State *state, double seconds)
{
    Arena *arena = state->oracle.arena;
    Check *failures = NULL;
    size_t *places = arena_alloc(arena, state->count * sizeof *places), count = 0;
    for (size_t i = 0; i < state->count; i++) {
        Finding finding;
        if (oracle_knows(&state->oracle, state->checks[i], &finding) &&
            finding.answer > CHECK_REFUSED) {
            places[count] = i;
            *APPEND(arena, failures, count) = state->checks[i];
        }
    }
    state->sweep->announce(format(arena,
                                  "%s, %s: %zu signatures, %zu checks, %zu failed, in %.1f s",
                                  state->oracle.lane->target->name, state->oracle.lane->label,
                                  state->sweep->count, state->count, count, seconds));
    if (!state->sweep->shrink)
        return true;
    bool good = shrink_all(&state->oracle, failures, count, state->sweep->announce, state->error);
    for (size_t i = 0; i < count && good; i++)
        state->shrunk[places[i]] = failures[i];
    return good;
}

static bool record_trouble(State *state)
{
    Verdict verdict = {STATUS_UNRESOLVED, .reason = copy(state->oracle.arena, state->error->text)};
    return record(state, "abi/sweep", &verdict, NULL, NULL);
}

// Shrinking is the long part, so what is settled goes to the journal first; and whatever stops the
// sweep, the failures found so far are kept.
static bool sweep_checks(State *state)
{
    double start = clock_now();
    plan_checks(state);
    bool ran = folder_make(state->oracle.folder, state->error) &&
               oracle_run(&state->oracle, state->checks, state->count, state->error);
    return (ran || record_trouble(state)) && record_checks(state, false) &&
           (!ran || shrink_failures(state, clock_now() - start) || record_trouble(state)) &&
           record_checks(state, true);
}

bool sweep_lane(const Sweep *sweep, const Lane *lane, Journal *journal, Results *results,
                Error *error)
{
    Arena *arena = results->arena;
    State state = {sweep,
                   {arena, lane, language_find(lane_get(arena, lane, "abi")), sweep->native_flags,
                    path_join(arena, journal->folder, "cells/.batches"),
                    lane->route == ROUTE_VM ? 1 : sweep->jobs, .known = json_object()},
                   journal,
                   results,
                   .error = error};
    Verdict obstacle = {lane->unavailable ? STATUS_UNSUPPORTED : STATUS_UNRESOLVED,
                        .reason = lane->unavailable ? lane->unavailable : lane->trouble};
    bool good =
        obstacle.reason ? record(&state, "abi/sweep", &obstacle, NULL, NULL) : sweep_checks(&state);
    json_decref(state.oracle.known);
    remove_tree(state.oracle.folder);
    return good;
}
