#include "results/result.h"

#include "results/migrate.h"
#include <string.h>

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

const char *certainty_name(Certainty certainty)
{
    return certainty_names[certainty];
}

const char *effect_name(Effect effect)
{
    return effect_names[effect];
}

const char *manner_name(Manner manner)
{
    return manner_names[manner];
}

Manner manner_named(const char *name)
{
    for (Manner manner = MANNER_WRONG; manner < MANNER_COUNT; manner++)
        if (equal(name, manner_names[manner]))
            return manner;
    return MANNER_NONE;
}

static void put_lines(json_t *object, const char *key, const Strings *lines)
{
    if (lines->count)
        json_object_set_new(object, key, json_texts(lines));
}

static void put_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void put_flag(json_t *object, const char *key, bool flag)
{
    if (flag)
        json_object_set_new(object, key, json_true());
}

// Takes `inner` over, and leaves it out if it is empty.
static void put_object(json_t *object, const char *key, json_t *inner)
{
    if (json_object_size(inner))
        json_object_set(object, key, inner);
    json_decref(inner);
}

static json_t *encode_cause(const Cause *cause)
{
    if (!cause->id)
        return NULL;
    json_t *json = json_object();
    json_set_text(json, "id", cause->id);
    json_set_text(json, "summary", cause->summary);
    json_object_set_new(json, "evidence", json_texts(&cause->evidence));
    json_set_text(json, "fix", cause->fix);
    json_set_text(json, "certainty", certainty_name(cause->certainty));
    json_set_text(json, "symptom", cause->symptom);
    return json;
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
    put_object(object, "cause", encode_cause(&explanation->cause));
    json_set_text(object, "like", explanation->like);
    if (explanation->flaky.runs)
        json_object_set_new(object, "flaky",
                            json_pack("{sIsI}", "runs", (json_int_t)explanation->flaky.runs,
                                      "failures", (json_int_t)explanation->flaky.failures));
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count)) {
        json_t *json = json_object();
        json_set_text(json, "id", suspect->id);
        json_set_text(json, "summary", suspect->summary);
        json_object_set_new(json, "evidence", json_texts(&suspect->evidence));
        json_set_text(json, "settle", suspect->settle);
        json_set_text(json, "fix", suspect->fix);
        put_item(object, "suspects", json);
    }
    for (EACH(const Experiment, each, explanation->experiments, explanation->experiment_count)) {
        json_t *json = json_object();
        json_set_text(json, "change", each->change);
        json_set_text(json, "outcome", effect_name(each->effect));
        json_set_text(json, "detail", each->detail);
        put_item(object, "experiments", json);
    }
}

static json_t *encode_evidence(const EvidenceSummary *evidence)
{
    json_t *json = json_object(), *registers = json_object();
    json_set_text(json, "headline", evidence->headline);
    json_set_text(json, "signal", evidence->signal);
    json_set_text(json, "pc", evidence->pc);
    for (size_t i = 0; i < evidence->register_names.count; i++)
        json_set_text(registers, evidence->register_names.items[i],
                      evidence->register_values.items[i]);
    put_object(json, "registers", registers);
    json_set_text(json, "address", evidence->address);
    put_lines(json, "code", &evidence->code);
    put_lines(json, "call", &evidence->call);
    put_lines(json, "backtrace", &evidence->backtrace);
    put_lines(json, "map", &evidence->map);
    put_lines(json, "not_found", &evidence->not_found);
    put_lines(json, "remarks", &evidence->remarks);
    return json;
}

static void encode_verdict(json_t *json, const Verdict *verdict)
{
    json_set_text(json, "status", status_name(verdict->status));
    json_set_text(json, "reason", verdict->reason);
    json_object_set_new(json, "seconds", json_real((double)(long)(verdict->seconds * 1000) / 1000));
    if (verdict->attempts > 1)
        put_count(json, "attempts", (size_t)verdict->attempts);
    json_set_text(json, "kind", excuse_names[verdict->excuse]);
    json_set_text(json, "because", verdict->because);
    json_set_text(json, "remedy", verdict->remedy);
    json_set_text(json, "manner", manner_names[verdict->failure.manner]);
    json_set_text(json, "signal", verdict->failure.signal);
    json_set_text(json, "stage", verdict->failure.stage);
    json_set_text(json, "ending", verdict->failure.ending);
    if (verdict->failure.step_number)
        put_count(json, "step_number", verdict->failure.step_number);
    json_set_text(json, "answer", verdict->failure.answer);
    if (verdict->failure.tests)
        put_count(json, "tests", verdict->failure.tests);
    put_flag(json, "ends_its_file", verdict->failure.ends_its_file);
    put_flag(json, "follows_parts", verdict->follows_parts);
    put_flag(json, "build_failed", verdict->failure.manner == MANNER_BUILD);
    put_flag(json, "known", verdict->known);
    if (verdict->runs > 1) {
        put_count(json, "runs", verdict->runs);
        put_count(json, "failures", verdict->failures);
    }
    json_set_text(json, "rung", verdict->rung);
    json_set_text(json, "step", verdict->step);
    json_set_text(json, "output", verdict->output);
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

static void encode_finding(json_t *json, const Finding *finding)
{
    json_set_text(json, "signature", finding->signature);
    json_set_text(json, "original", finding->original);
    json_set_text(json, "reproducer", finding->reproducer);
    if (finding->count)
        put_count(json, "count", finding->count);
    json_set_text(json, "fault", finding->fault);
    json_set_text(json, "cure", finding->cure);
    json_set_text(json, "expression", finding->expression);
    json_set_text(json, "operands", finding->operands);
    json_set_text(json, "expected", finding->expected);
    json_set_text(json, "received", finding->received);
    if (finding->wrong)
        put_count(json, "wrong", finding->wrong);
}

const char *result_encode(Arena *arena, const Result *result)
{
    json_t *json = json_object();
    json_set_text(json, "case", result->name);
    json_set_text(json, "target", result->target);
    json_set_text(json, "runtime", result->runtime);
    json_set_text(json, "route", result->route->name);
    encode_verdict(json, &result->verdict);
    explanation_encode(json, &result->explanation);
    put_object(json, "evidence", encode_evidence(&result->explanation.evidence));
    json_set_text(json, "file", result->file);
    put_flag(json, "summed", result->is_summed);
    json_set_text(json, "source", result->source);
    json_set_text(json, "inputs", result->inputs);
    json_set_text(json, "log", result->log);
    json_set_text(json, "repeat", result->repeat);
    put_object(json, "confirm", encode_confirmation(&result->confirmation));
    encode_finding(json, &result->finding);
    const char *line = json_line(arena, json);
    json_decref(json);
    return line;
}

static const char *text_at(Arena *arena, const json_t *object, const char *key)
{
    return copy(arena, json_get_text(object, key, NULL));
}

static size_t count_at(const json_t *object, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

static Strings lines_at(Arena *arena, const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    Strings lines = {.arena = arena};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strings_add(&lines, copy(arena, json_string_value(json_array_get(array, i))));
    return lines;
}

// The place of the key's value among the names; 0 if it is none of them.
static size_t choice_at(const json_t *object, const char *key, const char *const *names,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (equal(json_get_text(object, key, ""), names[i]))
            return i;
    return 0;
}

static Cause decode_cause(Arena *arena, const json_t *json)
{
    return (Cause){.id = text_at(arena, json, "id"),
                   .summary = text_at(arena, json, "summary"),
                   .fix = text_at(arena, json, "fix"),
                   .evidence = lines_at(arena, json, "evidence"),
                   .certainty =
                       (Certainty)choice_at(json, "certainty", certainty_names, CERTAINTY_COUNT),
                   .symptom = text_at(arena, json, "symptom")};
}

static EvidenceSummary decode_evidence(Arena *arena, const json_t *json)
{
    EvidenceSummary evidence = {.headline = text_at(arena, json, "headline"),
                                .signal = text_at(arena, json, "signal"),
                                .pc = text_at(arena, json, "pc"),
                                .address = text_at(arena, json, "address"),
                                .register_names.arena = arena,
                                .register_values.arena = arena,
                                .code = lines_at(arena, json, "code"),
                                .call = lines_at(arena, json, "call"),
                                .backtrace = lines_at(arena, json, "backtrace"),
                                .map = lines_at(arena, json, "map"),
                                .not_found = lines_at(arena, json, "not_found"),
                                .remarks = lines_at(arena, json, "remarks")};
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(json, "registers"), name, value)
    {
        strings_add(&evidence.register_names, copy(arena, name));
        strings_add(&evidence.register_values,
                    json_is_string(value) ? copy(arena, json_string_value(value)) : "?");
    }
    return evidence;
}

static Explanation decode_explanation(Arena *arena, const json_t *json)
{
    Explanation explanation = {.cause = decode_cause(arena, json_object_get(json, "cause")),
                               .evidence =
                                   decode_evidence(arena, json_object_get(json, "evidence")),
                               .like = text_at(arena, json, "like")};
    const json_t *flaky = json_object_get(json, "flaky");
    explanation.flaky = (Rate){count_at(flaky, "runs"), count_at(flaky, "failures")};
    const json_t *suspects = json_object_get(json, "suspects");
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *item = json_array_get(suspects, i);
        Suspect suspect = {text_at(arena, item, "id"), text_at(arena, item, "summary"),
                           text_at(arena, item, "settle"), lines_at(arena, item, "evidence"),
                           text_at(arena, item, "fix")};
        if (suspect.id)
            *APPEND(arena, explanation.suspects, explanation.suspect_count) = suspect;
    }
    const json_t *experiments = json_object_get(json, "experiments");
    for (size_t i = 0; i < json_array_size(experiments); i++) {
        const json_t *item = json_array_get(experiments, i);
        Experiment experiment = {text_at(arena, item, "change"),
                                 (Effect)choice_at(item, "outcome", effect_names, EFFECT_COUNT),
                                 text_at(arena, item, "detail")};
        if (experiment.change)
            *APPEND(arena, explanation.experiments, explanation.experiment_count) = experiment;
    }
    return explanation;
}

static Failure decode_failure(Arena *arena, const json_t *json)
{
    return (Failure){manner_named(json_get_text(json, "manner", NULL)),
                     text_at(arena, json, "signal"),
                     text_at(arena, json, "stage"),
                     text_at(arena, json, "ending"),
                     count_at(json, "step_number"),
                     text_at(arena, json, "answer"),
                     count_at(json, "tests"),
                     json_is_true(json_object_get(json, "ends_its_file"))};
}

static Verdict decode_verdict(Arena *arena, const json_t *json, Status status)
{
    return (Verdict){.status = status,
                     .reason = text_at(arena, json, "reason"),
                     .failure = decode_failure(arena, json),
                     .excuse = (Excuse)choice_at(json, "kind", excuse_names, EXCUSE_COUNT),
                     .because = text_at(arena, json, "because"),
                     .remedy = text_at(arena, json, "remedy"),
                     .output = text_at(arena, json, "output"),
                     .step = text_at(arena, json, "step"),
                     .rung = text_at(arena, json, "rung"),
                     .seconds = json_number_value(json_object_get(json, "seconds")),
                     .attempts = (int)count_at(json, "attempts"),
                     .runs = count_at(json, "runs"),
                     .failures = count_at(json, "failures"),
                     .known = json_is_true(json_object_get(json, "known")),
                     .follows_parts = json_is_true(json_object_get(json, "follows_parts"))};
}

static Confirmation decode_confirmation(Arena *arena, const json_t *json)
{
    Confirmation confirmation = {.summary = text_at(arena, json, "summary"),
                                 .reason = text_at(arena, json, "reason")};
    if (status_parse(json_get_text(json, "status", ""), &confirmation.status))
        confirmation.route = route_find(json_get_text(json, "route", ""));
    return confirmation;
}

static Finding decode_finding(Arena *arena, const json_t *json)
{
    return (Finding){.signature = text_at(arena, json, "signature"),
                     .original = text_at(arena, json, "original"),
                     .reproducer = text_at(arena, json, "reproducer"),
                     .count = count_at(json, "count"),
                     .fault = text_at(arena, json, "fault"),
                     .cure = text_at(arena, json, "cure"),
                     .expression = text_at(arena, json, "expression"),
                     .operands = text_at(arena, json, "operands"),
                     .expected = text_at(arena, json, "expected"),
                     .received = text_at(arena, json, "received"),
                     .wrong = count_at(json, "wrong")};
}

bool result_decode(Arena *arena, const char *text, Result *result)
{
    json_t *json = json_loads(text, 0, NULL);
    Status status = STATUS_UNRESOLVED;
    bool has_status = status_parse(json_get_text(json, "status", ""), &status);
    *result = (Result){.name = text_at(arena, json, "case"),
                       .target = text_at(arena, json, "target"),
                       .runtime = text_at(arena, json, "runtime"),
                       .route = route_find(json_get_text(json, "route", "")),
                       .verdict = decode_verdict(arena, json, status),
                       .explanation = decode_explanation(arena, json),
                       .file = text_at(arena, json, "file"),
                       .is_summed = json_is_true(json_object_get(json, "summed")),
                       .source = text_at(arena, json, "source"),
                       .inputs = text_at(arena, json, "inputs"),
                       .log = text_at(arena, json, "log"),
                       .repeat = text_at(arena, json, "repeat"),
                       .confirmation = decode_confirmation(arena, json_object_get(json, "confirm")),
                       .finding = decode_finding(arena, json)};
    bool is_whole =
        has_status && result->name && result->target && result->runtime && result->route;
    if (is_whole)
        migrate_result(arena, json, result);
    json_decref(json);
    return is_whole;
}
