#include "results/result.h"

#include "base/path.h"
#include "results/migrate.h"

static const char *const manner_names[MANNER_COUNT] = {NULL,    "wrong", "build",
                                                       "limit", "crash", "hang"};

static const char *const certainty_names[CERTAINTY_COUNT] = {NULL, "symptom", "likely", "proven"};
static const char *const effect_names[EFFECT_COUNT] = {"unknown", "same", "different", "passed"};

static const char *const excuse_names[EXCUSE_COUNT] = {
    NULL,        "trait",          "runtime-bug", "emulator-bug",
    "known",     "not-applicable", "no-runtime",  "route-cannot-tell",
    "not-set-up"};

const char *excuse_name(Excuse excuse)
{
    return excuse_names[excuse];
}

Excuse excuse_named(const char *name)
{
    for (Excuse each = EXCUSE_TRAIT; each < EXCUSE_COUNT; each++)
        if (equal(name, excuse_names[each]))
            return each;
    return EXCUSE_NONE;
}

bool answers_agree(const char *a, const char *b)
{
    return !a || !b || starts_with(a, b) || starts_with(b, a);
}

const char *origin_words(Arena *arena, const Origin *origin)
{
    if (!origin->line)
        return origin->function;
    return format(arena, "%s %s:%zu", origin->function, path_name(origin->file), origin->line);
}

const char *manner_name(Manner manner)
{
    return manner_names[manner];
}

Manner manner_named(const char *name)
{
    size_t place = name_index(name, manner_names, MANNER_COUNT);
    return place < MANNER_COUNT ? (Manner)place : MANNER_NONE;
}

void hits_add(Hits *sum, const Hits *more)
{
    sum->instructions += more->instructions;
    sum->hit += more->hit;
    sum->due += more->due;
    sum->edges += more->edges;
    sum->edges_hit += more->edges_hit;
    sum->was_unheeded |= more->was_unheeded;
    sum->was_misled |= more->was_misled;
    sum->is_incomplete |= more->is_incomplete;
}

void hits_add_to_list(Arena *arena, Hits **list, size_t *count, const Hits *more)
{
    size_t place = 0;
    while (place < *count && !equal((*list)[place].event, more->event))
        place++;
    if (place == *count)
        *APPEND(arena, *list, *count) = (Hits){.event = copy(arena, more->event)};
    hits_add(&(*list)[place], more);
}

const JsonField hits_fields[] = {
    {MEMBER("event", Hits, event)},
    {MEMBER("instructions", Hits, instructions)},
    {MEMBER("tried", Hits, due)},
    {MEMBER("hit", Hits, hit)},
    {MEMBER("edges", Hits, edges)},
    {MEMBER("edges_hit", Hits, edges_hit)},
    {MEMBER("unheeded", Hits, was_unheeded)},
    {MEMBER("misled", Hits, was_misled)},
    {MEMBER("incomplete", Hits, is_incomplete)},
    {0},
};

static const JsonField verdict_fields[] = {
    {MEMBER("reason", Verdict, reason)},
    {MEMBER("seconds", Verdict, seconds)},
    {MEMBER("kind", Verdict, excuse), .limit = EXCUSE_COUNT, .names = excuse_names},
    {MEMBER("because", Verdict, because)},
    {MEMBER("remedy", Verdict, remedy)},
    {MEMBER("manner", Verdict, failure.manner), .limit = MANNER_COUNT, .names = manner_names},
    {MEMBER("signal", Verdict, failure.signal)},
    {MEMBER("stage", Verdict, failure.stage)},
    {MEMBER("ending", Verdict, failure.ending)},
    {MEMBER("step_number", Verdict, failure.step_number)},
    {MEMBER("occurrence", Verdict, failure.occurrence)},
    {MEMBER("script", Verdict, failure.script)},
    {MEMBER("answer", Verdict, failure.answer)},
    {MEMBER("tests", Verdict, failure.tests)},
    {MEMBER("ends_its_file", Verdict, failure.ends_its_file)},
    {MEMBER("follows_parts", Verdict, follows_parts)},
    {MEMBER("known", Verdict, known)},
    {MEMBER("attempts", Verdict, attempts)},
    {MEMBER("runs", Verdict, runs)},
    {MEMBER("failures", Verdict, failures)},
    {MEMBER("rung", Verdict, rung)},
    {MEMBER("step", Verdict, step)},
    {MEMBER("output", Verdict, output)},
    {0},
};

static const JsonField cause_fields[] = {
    {MEMBER("id", Cause, id)},
    {MEMBER("summary", Cause, summary)},
    {MEMBER("evidence", Cause, evidence), .is_kept_empty = true},
    {MEMBER("fix", Cause, fix)},
    {MEMBER("certainty", Cause, certainty), .limit = CERTAINTY_COUNT, .names = certainty_names},
    {MEMBER("symptom", Cause, symptom)},
    {0},
};

static const JsonField suspect_fields[] = {
    {MEMBER("id", Suspect, id)},
    {MEMBER("summary", Suspect, summary)},
    {MEMBER("evidence", Suspect, evidence), .is_kept_empty = true},
    {MEMBER("settle", Suspect, settle)},
    {MEMBER("fix", Suspect, fix)},
    {0},
};

static const JsonField origin_fields[] = {
    {MEMBER("file", Origin, file)},
    {MEMBER("line", Origin, line)},
    {MEMBER("function", Origin, function)},
    {MEMBER("why", Origin, why)},
    {0},
};

static const JsonField progress_fields[] = {
    {MEMBER("steps", Progress, steps)},
    {MEMBER("summary", Progress, summary)},
    {MEMBER("last", Progress, last)},
    {MEMBER("trail", Progress, trail)},
    {0},
};

// These are keys of the cell, which then has no "progress".
static const JsonField start_fields[] = {
    {MEMBER("died_at_once", Progress, is_before_all)},
    {MEMBER("started", Progress, is_after_start)},
    {0},
};

static const JsonField rate_fields[] = {
    {MEMBER("runs", Rate, runs)},
    {MEMBER("failures", Rate, failures)},
    {0},
};

static const JsonField experiment_fields[] = {
    {MEMBER("change", Experiment, change)},
    {MEMBER("outcome", Experiment, effect), .limit = EFFECT_COUNT, .names = effect_names},
    {MEMBER("detail", Experiment, detail)},
    {0},
};

static const JsonField evidence_fields[] = {
    {MEMBER("headline", EvidenceSummary, headline)},
    {MEMBER("assertion", EvidenceSummary, assertion)},
    {MEMBER("signal", EvidenceSummary, signal)},
    {MEMBER("pc", EvidenceSummary, pc)},
    {MEMBER("address", EvidenceSummary, address)},
    {MEMBER("code", EvidenceSummary, code)},
    {MEMBER("emitted", EvidenceSummary, emitted)},
    {MEMBER("source", EvidenceSummary, source)},
    {MEMBER("call", EvidenceSummary, call)},
    {MEMBER("managed", EvidenceSummary, managed)},
    {MEMBER("backtrace", EvidenceSummary, backtrace)},
    {MEMBER("map", EvidenceSummary, map)},
    {MEMBER("not_found", EvidenceSummary, not_found)},
    {MEMBER("remarks", EvidenceSummary, remarks)},
    {0},
};

static const JsonField name_fields[] = {
    {MEMBER("case", Result, name)},
    {MEMBER("target", Result, target)},
    {MEMBER("runtime", Result, runtime)},
    {0},
};

static const JsonField detail_fields[] = {
    {MEMBER("file", Result, file)},
    {MEMBER("summed", Result, is_summed)},
    {MEMBER("source", Result, source)},
    {MEMBER("inputs", Result, inputs)},
    {MEMBER("log", Result, log)},
    {MEMBER("repeat", Result, repeat)},
    {MEMBER("signature", Result, finding.signature)},
    {MEMBER("original", Result, finding.original)},
    {MEMBER("reproducer", Result, finding.reproducer)},
    {MEMBER("count", Result, finding.count)},
    {MEMBER("fault", Result, finding.fault)},
    {MEMBER("cure", Result, finding.cure)},
    {MEMBER("places", Result, finding.places)},
    {MEMBER("ir", Result, finding.ir)},
    {MEMBER("expression", Result, finding.expression)},
    {MEMBER("operands", Result, finding.operands)},
    {MEMBER("expected", Result, finding.expected)},
    {MEMBER("received", Result, finding.received)},
    {MEMBER("wrong", Result, finding.wrong)},
    {0},
};

// Takes `inner` over, and leaves it out if it is empty.
static void put_object(json_t *object, const char *key, json_t *inner)
{
    if (json_object_size(inner))
        json_object_set(object, key, inner);
    json_decref(inner);
}

// Takes `item` over, and makes the array if it is the first.
static void put_item(json_t *object, const char *key, json_t *item)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

void explanation_encode(json_t *object, const Explanation *explanation)
{
    if (explanation->cause.id)
        put_object(object, "cause",
                   json_put_fields(json_object(), cause_fields, &explanation->cause));
    json_set_text(object, "like", explanation->like);
    put_object(object, "flaky", json_put_fields(json_object(), rate_fields, &explanation->flaky));
    put_object(object, "progress",
               json_put_fields(json_object(), progress_fields, &explanation->progress));
    json_put_fields(object, start_fields, &explanation->progress);
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count))
        put_item(object, "suspects", json_put_fields(json_object(), suspect_fields, suspect));
    for (EACH(const Origin, origin, explanation->origins, explanation->origin_count)) {
        json_t *item = json_pack("{s:s,s:i}", "file", "", "line", 0);
        put_item(object, "origins", json_put_fields(item, origin_fields, origin));
    }
    for (EACH(const Experiment, each, explanation->experiments, explanation->experiment_count))
        put_item(object, "experiments", json_put_fields(json_object(), experiment_fields, each));
    for (EACH(const Hits, hits, explanation->hits, explanation->hits_count))
        put_item(object, "interruptions", json_put_fields(json_object(), hits_fields, hits));
    json_set_text(object, "interrupt_at", explanation->interrupt_at);
}

static json_t *encode_evidence(const EvidenceSummary *evidence)
{
    json_t *json = json_put_fields(json_object(), evidence_fields, evidence);
    json_t *registers = json_object();
    for (size_t i = 0; i < evidence->register_names.count; i++)
        json_set_text(registers, evidence->register_names.items[i],
                      evidence->register_values.items[i]);
    put_object(json, "registers", registers);
    return json;
}

static void encode_verdict(json_t *json, Verdict verdict)
{
    verdict.seconds = (double)(long)(verdict.seconds * 1000) / 1000;
    if (verdict.runs <= 1)
        verdict.runs = verdict.failures = 0;
    json_set_text(json, "status", status_name(verdict.status));
    json_put_fields(json, verdict_fields, &verdict);
    if (verdict.attempts <= 1)
        json_object_del(json, "attempts");
    if (verdict.runs)
        json_object_set_new(json, "failures", json_integer((json_int_t)verdict.failures));
    if (verdict.failure.manner == MANNER_BUILD)
        json_object_set_new(json, "build_failed", json_true());
}

static json_t *encode_confirmation(const Confirmation *confirmation)
{
    json_t *json = json_object();
    if (confirmation->route) {
        json_set_text(json, "route", confirmation->route->name);
        json_set_text(json, "status", status_name(confirmation->status));
        json_set_text(json, "reason", confirmation->reason);
        if (status_blocks(confirmation->status) || status_ran_well(confirmation->status))
            json_object_set_new(json, "agrees", json_boolean(status_blocks(confirmation->status)));
    }
    json_set_text(json, "summary", confirmation->summary);
    return json;
}

const char *result_encode(Arena *arena, const Result *result)
{
    json_t *json = json_put_fields(json_object(), name_fields, result);
    json_set_text(json, "route", result->route->name);
    encode_verdict(json, result->verdict);
    explanation_encode(json, &result->explanation);
    put_object(json, "evidence", encode_evidence(&result->explanation.evidence));
    json_put_fields(json, detail_fields, result);
    put_object(json, "confirm", encode_confirmation(&result->confirmation));
    const char *line = json_line(arena, json);
    json_decref(json);
    return line;
}

static void decode_evidence(Arena *arena, const json_t *json, EvidenceSummary *evidence)
{
    json_take_fields(arena, json, evidence_fields, evidence);
    evidence->register_names.arena = evidence->register_values.arena = arena;
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(json, "registers"), name, value)
    {
        strings_add(&evidence->register_names, copy(arena, name));
        strings_add(&evidence->register_values,
                    copy(arena, text_or(json_string_value(value), "?")));
    }
}

static void decode_explanation(Arena *arena, const json_t *json, Explanation *explanation)
{
    json_take_fields(arena, json_object_get(json, "cause"), cause_fields, &explanation->cause);
    decode_evidence(arena, json_object_get(json, "evidence"), &explanation->evidence);
    json_take_fields(arena, json_object_get(json, "flaky"), rate_fields, &explanation->flaky);
    json_take_fields(arena, json_object_get(json, "progress"), progress_fields,
                     &explanation->progress);
    json_take_fields(arena, json, start_fields, &explanation->progress);
    explanation->like = copy(arena, json_get_text(json, "like", NULL));
    const json_t *suspects = json_object_get(json, "suspects");
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        Suspect suspect = {0};
        json_take_fields(arena, json_array_get(suspects, i), suspect_fields, &suspect);
        if (suspect.id)
            *APPEND(arena, explanation->suspects, explanation->suspect_count) = suspect;
    }
    const json_t *origins = json_object_get(json, "origins");
    for (size_t i = 0; i < json_array_size(origins); i++) {
        Origin origin = {0};
        json_take_fields(arena, json_array_get(origins, i), origin_fields, &origin);
        if (origin.file && origin.function)
            *APPEND(arena, explanation->origins, explanation->origin_count) = origin;
    }
    explanation->interrupt_at = copy(arena, json_get_text(json, "interrupt_at", NULL));
    const json_t *interruptions = json_object_get(json, "interruptions");
    for (size_t i = 0; i < json_array_size(interruptions); i++) {
        Hits hits;
        json_take_fields(arena, json_array_get(interruptions, i), hits_fields, &hits);
        if (hits.event)
            *APPEND(arena, explanation->hits, explanation->hits_count) = hits;
    }
    const json_t *experiments = json_object_get(json, "experiments");
    for (size_t i = 0; i < json_array_size(experiments); i++) {
        Experiment experiment = {0};
        json_take_fields(arena, json_array_get(experiments, i), experiment_fields, &experiment);
        if (experiment.change)
            *APPEND(arena, explanation->experiments, explanation->experiment_count) = experiment;
    }
}

static void decode_confirmation(Arena *arena, const json_t *json, Confirmation *confirmation)
{
    confirmation->summary = copy(arena, json_get_text(json, "summary", NULL));
    confirmation->reason = copy(arena, json_get_text(json, "reason", NULL));
    if (status_parse(json_get_text(json, "status", ""), &confirmation->status))
        confirmation->route = route_find(json_get_text(json, "route", ""));
}

bool result_decode(Arena *arena, const char *text, Result *result)
{
    json_t *json = json_loads(text, 0, NULL);
    *result = (Result){.route = route_find(json_get_text(json, "route", "")),
                       .verdict.status = STATUS_UNRESOLVED};
    bool has_status = status_parse(json_get_text(json, "status", ""), &result->verdict.status);
    json_take_fields(arena, json, name_fields, result);
    json_take_fields(arena, json, verdict_fields, &result->verdict);
    json_take_fields(arena, json, detail_fields, result);
    decode_explanation(arena, json, &result->explanation);
    decode_confirmation(arena, json_object_get(json, "confirm"), &result->confirmation);
    bool is_whole =
        has_status && result->name && result->target && result->runtime && result->route;
    if (is_whole)
        migrate_result(arena, json, result);
    json_decref(json);
    return is_whole;
}
