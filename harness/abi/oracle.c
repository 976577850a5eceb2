#include "abi/oracle.h"

#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "run/pool.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 200, BATCH_PATIENCE = 600, OUTPUT_LIMIT = 256 << 20, SIGNALLED_STATUS = 128 };

static const char *key_of(Arena *arena, Check check)
{
    return format(arena, "%d %s", check.direction, check.text);
}

bool oracle_knows(const Oracle *oracle, Check check, Finding *finding)
{
    Arena scratch = {0};
    const json_t *entry = json_object_get(oracle->known, key_of(&scratch, check));
    arena_free(&scratch);
    *finding = (Finding){(Answer)json_integer_value(json_array_get(entry, 0)),
                         json_string_value(json_array_get(entry, 1))};
    return entry != NULL;
}

static const char *printed_for(const Strings *lines, const Leaf *leaf)
{
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], leaf->path) &&
            starts_with(lines->items[i] + strlen(leaf->path), " = "))
            return lines->items[i] + strlen(leaf->path) + strlen(" = ");
    return NULL;
}

static const char *describe_wrong(Arena *arena, const Leaves *leaves, const Leaf *wrong,
                                  const Strings *lines)
{
    Text text = {.arena = arena};
    const char *received = printed_for(lines, wrong);
    text_format(&text, "%s: expected %s, received %.40s", wrong->path, wrong->value, received);
    for (EACH(const Leaf, leaf, leaves->items, leaves->count))
        if (leaf_has_value(leaf, received))
            text_format(&text, ", which is the value of %s", leaf->path);
    for (EACH(const Leaf, leaf, leaves->items, leaves->count))
        if (leaf_has_value(wrong, printed_for(lines, leaf)))
            text_format(&text, "; %s turned up in %s", wrong->value, leaf->path);
    return text.bytes;
}

Finding finding_from(Arena *arena, Check check, size_t salt, const Strings *lines, int status)
{
    Signature signature = signature_parse(arena, check.text);
    Leaves leaves = signature_leaves(arena, &signature, salt);
    const Leaf *missing = NULL;
    for (EACH(const Leaf, leaf, leaves.items, leaves.count)) {
        const char *received = printed_for(lines, leaf);
        if (received && !leaf_has_value(leaf, received))
            return (Finding){CHECK_WRONG, describe_wrong(arena, &leaves, leaf, lines)};
        missing = missing || received ? missing : leaf;
    }
    for (size_t i = 0; i < lines->count; i++) {
        bool refused = starts_with(lines->items[i], "unsupported ");
        if (refused || starts_with(lines->items[i], "error "))
            return (Finding){refused ? CHECK_REFUSED : CHECK_THREW,
                             lines->items[i] + strlen(refused ? "unsupported " : "error ")};
    }
    const char *when = missing ? format(arena, " before %s was received", missing->path) : "";
    if (status == SIGNALLED_STATUS + SIGALRM)
        return (Finding){CHECK_HUNG, format(arena, "it hung%s", when)};
    if (status > SIGNALLED_STATUS)
        return (Finding){
            CHECK_CRASHED,
            format(arena, "%s%s", signal_name(arena, status - SIGNALLED_STATUS), when)};
    if (status || missing)
        return (Finding){CHECK_CRASHED, format(arena, "exit status %d%s", status, when)};
    return (Finding){CHECK_HOLDS, NULL};
}

typedef struct {
    Oracle *oracle;
    Check *checks;
    size_t count, batch_size;
} Work;

static size_t size_of_batch(const Work *work, size_t batch)
{
    size_t left = work->count - batch * work->batch_size;
    return left < work->batch_size ? left : work->batch_size;
}

// A list of [answer, detail], one a check. A crash or a hang belongs to the last that began.
static json_t *judge_batch(Arena *arena, const Check *checks, size_t count, char *seen)
{
    json_t *findings = json_array();
    Strings lines = {.arena = arena};
    bool open = false;
    for (const char *line; (line = next_line(&seen)) && json_array_size(findings) < count;) {
        size_t number = json_array_size(findings);
        bool begins = starts_with(line, "begin "), ends = starts_with(line, "status ");
        if (open && (begins || ends)) {
            Finding finding =
                finding_from(arena, checks[number], number, &lines,
                             ends ? (int)strtol(line + strlen("status "), NULL, 10) : 0);
            json_array_append_new(
                findings, json_pack("[io]", finding.answer,
                                    finding.detail ? json_text(finding.detail) : json_null()));
        }
        open = begins || (open && !ends);
        if (begins)
            lines.count = 0;
        strings_add(&lines, line);
    }
    return findings;
}

// The reply is that list, or a string that says what went wrong.
static const char *run_batch(Arena *arena, size_t batch, void *context)
{
    const Work *work = context;
    const Oracle *oracle = work->oracle;
    const Check *checks = work->checks + batch * work->batch_size;
    Case subject = {.name = format(arena, "batch-%zu%s", batch, oracle->language->extension),
                    .runtime = oracle->lane->runtime->name};
    subject.path = path_join(arena, oracle->folder, subject.name);
    const char *text = write_batch(arena, oracle->language, checks, size_of_batch(work, batch),
                                   oracle->native_flags);
    Error error;
    Verdict verdict = {STATUS_UNRESOLVED, .reason = error.text};
    Cell cell = {.subject = &subject, .lane = oracle->lane};
    case_parse(arena, &subject, copy(arena, text));
    if (file_write(subject.path, text, strlen(text), &error) &&
        !cell_decided(arena, &cell, &verdict))
        verdict = cell_run(
            arena, &cell,
            &(CellOptions){oracle->folder, BATCH_PATIENCE, .keep = true, .no_evidence = true});
    const char *seen_path =
        format(arena, "%s/%s/work/seen", oracle->folder, cell_folder(arena, &cell));
    char *seen = verdict.status == STATUS_PASS
                     ? file_read_text(arena, seen_path, OUTPUT_LIMIT, &error)
                     : NULL;
    json_t *reply =
        seen ? judge_batch(arena, checks, size_of_batch(work, batch), seen)
             : json_text(format(arena, "%s\n%.1500s", verdict.reason ? verdict.reason : error.text,
                                verdict.output ? verdict.output : ""));
    const char *line = json_line(arena, reply);
    json_decref(reply);
    return line;
}

static bool take_reply(const Work *work, size_t batch, const char *line, Error *error)
{
    Oracle *oracle = work->oracle;
    json_t *reply = json_loads(line ? line : "", JSON_DECODE_ANY, NULL);
    size_t count = size_of_batch(work, batch);
    bool good = json_array_size(reply) == count ||
                fail(error, "the checks could not be run: %s",
                     json_is_string(reply) ? json_string_value(reply) : "their output is garbled");
    for (size_t i = 0; i < count && good; i++)
        json_object_set(oracle->known,
                        key_of(oracle->arena, work->checks[batch * work->batch_size + i]),
                        json_array_get(reply, i));
    json_decref(reply);
    return good;
}

bool oracle_run(Oracle *oracle, const Check *checks, size_t count, Error *error)
{
    Arena scratch = {0};
    Work work = {.oracle = oracle};
    json_t *taken = json_object();
    Finding finding;
    for (size_t i = 0; i < count; i++)
        if (!oracle_knows(oracle, checks[i], &finding) &&
            !json_object_get(taken, key_of(&scratch, checks[i]))) {
            json_object_set_new(taken, key_of(&scratch, checks[i]), json_true());
            *APPEND(&scratch, work.checks, work.count) = checks[i];
        }
    json_decref(taken);
    // Batches of equal size, and as many as keep every worker busy.
    size_t batches = (work.count / BATCH_SIZE / oracle->jobs + 1) * oracle->jobs, next = 0, done;
    work.batch_size = work.count / batches + 1;
    Pool pool = pool_make(&scratch, oracle->jobs, run_batch, &work);
    bool good = true;
    for (const char *reply; good && (pool.busy || next * work.batch_size < work.count);)
        if (pool.busy < pool.size && next * work.batch_size < work.count)
            good = pool_start(&pool, next++, error);
        else
            good = pool_wait(&pool, 1e9, &done, &reply) ? take_reply(&work, done, reply, error)
                                                        : fail(error, "interrupted");
    pool_stop(&pool);
    arena_free(&scratch);
    return good;
}
