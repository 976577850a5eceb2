// A finding runs under the plugin in one batch with its neighbours, and with a few other findings and
// theirs, since starting the runtime is what costs.
#include "diagnose/tracing.h"
#include "base/path.h"
#include "base/pool.h"
#include "diagnose/diagnose.h"
#include "origins/rank.h"
#include "sweep/inquiry.h"
#include "sweep/neighbours.h"

#include <string.h>

// The finding runs twice, so that what the runtime does only once, or by chance, is not laid on it.
enum {
    FINDINGS_A_BATCH = 5,
    OWN_RUNS = 2,
    MOST_RELATED = 6,
    MOST_VARIED = 12,
    LONGEST_RELATED = 4000,
    SLOWDOWN = 5
};

typedef enum { TRIED_OWN, TRIED_RELATED, TRIED_NEIGHBOUR, TRIED_STRANGER } Purpose;

typedef struct {
    size_t finding;
    Purpose purpose;
} Use;

typedef struct {
    Checks checks;
    Use *uses; // beside them
} Lineup;

typedef struct {
    const Inquiries *inquiries;
    Lane lane;
} Tracing;

static void line_up(Arena *arena, Lineup *lineup, Check check, Use use)
{
    size_t count = lineup->checks.count;
    *APPEND(arena, lineup->uses, count) = use;
    *APPEND(arena, lineup->checks.items, lineup->checks.count) = check;
}

static const Answer *answer_to(const Inquiries *inquiries, size_t finding)
{
    return batches_answer(&inquiries->sweep->batches, inquiries->items[finding].check);
}

// Each that crashes costs a new process.
static void add_finding(Arena *arena, const Inquiries *inquiries, size_t finding, bool varies,
                        Lineup *lineup)
{
    const Inquiry *inquiry = &inquiries->items[finding];
    const Batches *batches = &inquiries->sweep->batches;
    Checks neighbours = find_neighbours(arena, inquiries->sweep, inquiry->check), related = {0};
    const Generator *generator = batches->setting.generator;
    Checks varied = varies && generator->vary && answer_to(inquiries, finding)->kind == CHECK_WRONG
                        ? generator->vary(generator, arena, inquiry->check, MOST_VARIED)
                        : (Checks){0};
    for (EACH(const Check, each, varied.items, varied.count))
        line_up(arena, lineup, *each, (Use){finding, TRIED_NEIGHBOUR});
    size_t runs = answer_to(inquiries, finding)->kind == CHECK_HUNG ? 1 : OWN_RUNS;
    for (size_t run = 0, next = 0; run < runs; run++) {
        for (; next < neighbours.count * (run + 1) / runs; next++)
            line_up(arena, lineup, neighbours.items[next], (Use){finding, TRIED_NEIGHBOUR});
        line_up(arena, lineup, inquiry->check, (Use){finding, TRIED_OWN});
    }
    for (EACH(const Check, each, inquiry->related.items, inquiry->related.count))
        if (strlen(each->text) <= LONGEST_RELATED &&
            batches_answer(batches, *each)->kind == CHECK_WRONG)
            *APPEND(arena, related.items, related.count) = *each;
    size_t count = related.count < MOST_RELATED ? related.count : MOST_RELATED;
    for (size_t i = 0; i < count; i++)
        line_up(arena, lineup, related.items[i * related.count / count],
                (Use){finding, TRIED_RELATED});
}

// NULL unless exactly one turn has that number.
static const Turn *turn_numbered(const Ledger *ledger, size_t number)
{
    const Turn *found = NULL;
    size_t count = 0;
    for (EACH(const Turn, turn, ledger->turns, ledger->turn_count))
        if (turn->number == (long)number) {
            found = turn;
            count++;
        }
    return count == 1 ? found : NULL;
}

// Only the answers of this very run count.
static Contrast contrast_for(const Ledger *ledger, const Lineup *lineup, const Answer *answers,
                             size_t finding, AnswerKind kind)
{
    Contrast contrast = {.was_cut_short = kind == CHECK_CRASHED || kind == CHECK_THREW};
    for (size_t i = 0; i < lineup->checks.count; i++) {
        Use use = lineup->uses[i];
        const Turn *turn = turn_numbered(ledger, i);
        Turns *turns = NULL;
        if (use.purpose == TRIED_NEIGHBOUR && answers[i].kind == CHECK_HOLDS)
            turns = &contrast.passed;
        if (answer_is_failure(answers[i]) && answers[i].kind != CHECK_HUNG)
            turns = &contrast.related;
        if (use.purpose == TRIED_OWN)
            turns = answers[i].kind == kind ? &contrast.own : NULL;
        if (use.finding != finding || use.purpose == TRIED_STRANGER)
            turns = answers[i].kind == CHECK_HOLDS ? &contrast.strangers : NULL;
        if (turns && turn)
            *APPEND(ledger->arena, turns->items, turns->count) = turn;
    }
    return contrast;
}

static const char *why_no_origins(const Answer *answer, const BatchReport *report,
                                  const Ledger *ledger, const Contrast *contrast)
{
    if (answer->never_began)
        return "it fails before it begins, so its own work cannot be told from the rest";
    if (report->was_cut_up)
        return "under qemu's plugin its batch does not start";
    if (ledger->is_cut)
        return "the runtime did more than the plugin's ledger holds";
    if (!contrast->own.count)
        return "under qemu's plugin it does not fail in the same way";
    return contrast->passed.count ? "it uses no line that the programs which pass do not"
                                  : "no program like it passes, to set it against";
}

static Lineup line_up_all(Arena *arena, const Inquiries *inquiries, size_t first, size_t end,
                          bool varies)
{
    Lineup lineup = {0};
    Checks strangers = find_strangers(arena, inquiries->sweep);
    for (EACH(const Check, each, strangers.items, strangers.count))
        line_up(arena, &lineup, *each, (Use){first, TRIED_STRANGER});
    for (size_t i = first; i < end; i++)
        if (!answer_to(inquiries, i)->never_began)
            add_finding(arena, inquiries, i, varies, &lineup);
    return lineup;
}

static bool all_findings_ended(const Lineup *lineup, const BatchReport *report)
{
    for (size_t i = 0; i < lineup->checks.count; i++) {
        AnswerKind kind = report->answers[i].kind;
        if (lineup->uses[i].purpose == TRIED_OWN &&
            (kind == CHECK_NOT_REACHED || kind == CHECK_HUNG))
            return false;
    }
    return !report->was_cut_up;
}

// Replies with a line for each finding.
static const char *trace_batch(Arena *arena, size_t number, void *context)
{
    const Tracing *tracing = context;
    const Inquiries *inquiries = tracing->inquiries;
    const Batches *batches = &inquiries->sweep->batches;
    size_t first = number * FINDINGS_A_BATCH, end = first + FINDINGS_A_BATCH;
    end = end < inquiries->count ? end : inquiries->count;
    Lane lane = tracing->lane;
    Generator generator = *batches->setting.generator;
    LanguageFolder language = *generator.language;
    BatchSetting setting = {&lane, &generator,
                            .folder =
                                format(arena, "%s/origins-%zu", batches->setting.folder, number),
                            .regime = batches->setting.regime};
    Lineup lineup;
    BatchReport report;
    Text reply = {.arena = arena};
    generator.language = &language;
    // The first moments of a hang show all the code that it will ever run.
    bool is_hang = answer_to(inquiries, first)->kind == CHECK_HUNG;
    language.patience /= is_hang ? SLOWDOWN : 1;
    // A variation has not run before, and may spoil the batch. The second try has none, and more time.
    for (bool is_first = true;; is_first = false, language.patience *= SLOWDOWN) {
        lineup = line_up_all(arena, inquiries, first, end, is_first && !is_hang);
        if (!ledger_start(arena, &lane, path_join(arena, setting.folder, "ledger"), &(Error){0}))
            return "";
        report = batch_run(arena, &setting, lineup.checks, false);
        if (!is_first || (is_hang ? !report.was_cut_up : all_findings_ended(&lineup, &report)))
            break;
    }
    const Answer *answers = report.answers;
    Ledger ledger = ledger_read(arena, &lane);
    if (report.was_cut_up)
        ledger.turn_count = 0;
    for (size_t i = first; i < end; i++) {
        Result *result = arena_alloc(arena, sizeof *result);
        *result = (Result){"", "", "", .route = lane.route};
        Contrast contrast =
            contrast_for(&ledger, &lineup, answers, i, answer_to(inquiries, i)->kind);
        // The code may be the same there, and only its addresses kinder.
        bool passes_there = !contrast.own.count && lane.route != batches->setting.lane->route &&
                            !inquiries->items[i].result->explanation.origin_count;
        if (passes_there)
            contrast = contrast_for(&ledger, &lineup, answers, i, CHECK_HOLDS);
        if (contrast.own.count)
            rank_origins(&ledger, &contrast, &result->explanation);
        if (passes_there && result->explanation.origin_count)
            strings_add(&result->explanation.evidence.remarks,
                        "under qemu, where its origins were found, the program passes, so its code "
                        "may differ");
        if (!result->explanation.origin_count)
            tracing_say_why_not(
                arena, why_no_origins(answer_to(inquiries, i), &report, &ledger, &contrast),
                &result->explanation);
        text_format(&reply, "%s\n", result_encode(arena, result));
    }
    ledger_free(&ledger);
    return reply.bytes;
}

// A crash's own origins stand where the comparison gave none.
static void take_origins(Arena *arena, const Explanation *traced, Explanation *explanation)
{
    EvidenceSummary *evidence = &explanation->evidence;
    if (explanation->origin_count && !traced->origin_count)
        return;
    explanation->origins = traced->origins;
    explanation->origin_count = traced->origin_count;
    evidence->source = traced->evidence.source;
    evidence->emitted = traced->evidence.emitted;
    if (!evidence->code.count)
        evidence->code = traced->evidence.code;
    evidence->remarks.arena = arena;
    for (EACH(const char *, remark, traced->evidence.remarks.items, traced->evidence.remarks.count))
        strings_add_once(&evidence->remarks, *remark);
}

static void excuse_all(const Inquiries *inquiries, const char *why)
{
    for (size_t i = 0; i < inquiries->count; i++)
        tracing_say_why_not(inquiries->arena, why, &inquiries->items[i].result->explanation);
}

bool find_origins(const Inquiries *inquiries)
{
    Arena *arena = inquiries->arena;
    const Hunt *hunt = inquiries->hunt;
    const BatchSetting *setting = &inquiries->sweep->batches.setting;
    Tracing tracing = {.inquiries = inquiries};
    Error error;
    // A compiler that runs ahead of time writes no code that the plugin could see being written.
    if (setting->generator->tests_the_compiler && !*lane_get(arena, setting->lane, KEY_BINARY))
        return false;
    Laboratory laboratory = {hunt->suite, .options = hunt->lane_options};
    Cell cell = {.subject = &(Case){0}, .lane = setting->lane};
    tracing.lane = tracing_lane(arena, &laboratory, &cell);
    tracing.lane.state.is_audited = false;
    tracing.lane.not_audited = NULL;
    if (!setup_plugin(arena, &tracing.lane, hunt->announce, &error)) {
        excuse_all(inquiries, error.text);
        return false;
    }
    if (inquiries->sweep->batches.is_stuck && !find_strangers(arena, inquiries->sweep).count) {
        excuse_all(inquiries, "too few programs pass to set it against");
        return true;
    }
    size_t count = (inquiries->count + FINDINGS_A_BATCH - 1) / FINDINGS_A_BATCH;
    const char **replies = pool_map(arena, hunt->jobs, count, trace_batch, &tracing);
    for (size_t i = 0; i < inquiries->count; i++) {
        Strings lines = split(arena, replies[i / FINDINGS_A_BATCH], "\n");
        Explanation *explanation = &inquiries->items[i].result->explanation;
        Result traced;
        if (i % FINDINGS_A_BATCH < lines.count &&
            result_decode(arena, lines.items[i % FINDINGS_A_BATCH], &traced))
            take_origins(arena, &traced.explanation, explanation);
        else
            tracing_say_why_not(arena, "the run under qemu's plugin came to nothing", explanation);
    }
    return true;
}

void find_breach_origins(const Sweep *sweep, Result *audit)
{
    const Batches *batches = &sweep->batches;
    BatchSetting setting = batches->setting;
    Result traced;
    setting.diagnose = diagnose_breaches;
    setting.regime = batches->audited.count ? batches->audited.items->regime : NULL;
    const char *line = batch_run(batches->arena, &setting, batches->audited, false).audit;
    if (line && result_decode(batches->arena, line, &traced))
        audit->explanation = traced.explanation;
}
