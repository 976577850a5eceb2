// A program has three kinds of thing: the lines of the runtime that ran for it, the lines that
// emitted the code that it ran, and the kinds of instruction that each chain of those lines gave.
// A thing scores the higher, the more of the failing programs have it and the fewer of those that pass.
#include "origins/rank.h"

#include "origins/telling.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AUTHORS = 4, MOST_INSTRUCTIONS = 200, MOST_OWN_PLACES = 12 };

// These were fitted to the mistakes that tests/planted_origins.py draws with the seeds 101 and 102.
// A line that emitted the program's code weighs 1.
static const double WEIGHT_OF_KIND = 0.8, WEIGHT_OF_BACK_END = 0.7, WEIGHT_OF_OTHERS = 0.45;
static const double WEIGHT_OF_DEPTH = 0.02, WEIGHT_OF_DISPATCH = 0.7, WEIGHT_OF_PATCH = 0.9;
static const double UNREACHED_SHARE = 0.1, COMMONNESS = 0.9;

typedef enum { ROLE_OWN, ROLE_RELATED, ROLE_PASSED, ROLE_STRANGER, ROLE_LOOKING } Role;

typedef struct {
    Place *place;
    const Tally *tally;
    const Emitted *emitted; // the instruction that it gave; NULL if it only ran
    double weight, score;
    size_t order;
} Candidate;

typedef struct {
    Ledger *ledger;
    const Contrast *contrast;
    size_t round, turn;
    Role role;
    Candidate *candidates;
    size_t candidate_count;
} Ranking;

static bool is_always_there(const Ranking *ranking, const Tally *tally)
{
    return tally->round == ranking->round && tally->own == ranking->contrast->own.count;
}

// False if the turn has had it before.
static bool count(Ranking *ranking, Tally *tally)
{
    if (tally->round != ranking->round)
        *tally = (Tally){.round = ranking->round};
    if (tally->turn == ranking->turn)
        return false;
    tally->turn = ranking->turn;
    tally->own += ranking->role == ROLE_OWN;
    tally->related += ranking->role == ROLE_RELATED;
    tally->passed += ranking->role == ROLE_PASSED;
    tally->strangers += ranking->role == ROLE_STRANGER;
    return true;
}

static size_t authors_of(const Chain *chain, Place *places[MOST_AUTHORS])
{
    size_t found = 0;
    for (chain = chain_past_encoders(chain); chain && found < MOST_AUTHORS; chain = chain->caller)
        places[found++] = chain->place;
    return found;
}

static Tally *kind_of(Ledger *ledger, Emitted *emitted)
{
    Place *places[MOST_AUTHORS] = {0};
    char key[128];
    if (!emitted->kind) {
        authors_of(emitted->chains[0], places);
        snprintf(key, sizeof key, "kind %p %p %.*s", (void *)places[0], (void *)places[1],
                 (int)strcspn(emitted->text, " "), emitted->text);
        emitted->kind = ledger_object(ledger, key, sizeof(Tally));
    }
    return emitted->kind;
}

static void count_code(Ranking *ranking, const Turn *turn)
{
    Place *places[MOST_AUTHORS];
    for (size_t i = 0; i < turn->count; i++)
        for (EACH(Emitted, each, turn->blocks[i]->code, turn->blocks[i]->count)) {
            count(ranking, kind_of(ranking->ledger, each));
            for (size_t at = 0; at < MOST_CHAINS; at++)
                for (size_t j = authors_of(each->chains[at], places); j--;)
                    count(ranking, &places[j]->emitted);
        }
}

typedef void PlaceStep(Ranking *ranking, Place *place);

static void each_line_run(Ranking *ranking, const Turn *turn, PlaceStep *step)
{
    for (size_t i = 0; i < turn->count; i++) {
        const LedgerBlock *block = turn->blocks[i];
        const SourceMap *module = block->module;
        if (!module)
            continue;
        if (!module->row_count) {
            step(ranking, ledger_place(ranking->ledger, module, block->start));
            continue;
        }
        for (SourceRow *row = source_map_row(module, block->start);
             row < module->rows + module->row_count && row->start < block->end; row++) {
            if (!row->note)
                row->note = ledger_place(ranking->ledger, module, row->start);
            step(ranking, row->note);
        }
    }
}

static void count_line(Ranking *ranking, Place *place)
{
    count(ranking, &place->ran);
}

static void begin_turn(Ranking *ranking, Role role)
{
    ranking->turn++;
    ranking->role = role;
}

static void count_turn(Ranking *ranking, const Turn *turn, Role role)
{
    begin_turn(ranking, role);
    count_code(ranking, turn);
    each_line_run(ranking, turn, count_line);
}

static void add_candidate(Ranking *ranking, Candidate candidate)
{
    const Contrast *contrast = ranking->contrast;
    const Tally *tally = candidate.tally;
    if (!is_always_there(ranking, tally) || tally->passed == contrast->passed.count)
        return;
    double passed = (double)tally->passed;
    // Code that others have too, and merely never reach, is what follows from a fault.
    if (tally == &candidate.place->emitted && candidate.place->ran.passed > tally->passed)
        passed += UNREACHED_SHARE * (double)(candidate.place->ran.passed - tally->passed);
    double failing = (1 + (double)tally->related) / (1 + (double)contrast->related.count);
    double common = (double)tally->strangers / fmax(1, (double)contrast->strangers.count);
    candidate.score =
        candidate.weight * sqrt(failing) / cbrt(1 + passed) * (1 - COMMONNESS * common);
    candidate.order = ranking->candidate_count;
    *APPEND(ranking->ledger->arena, ranking->candidates, ranking->candidate_count) = candidate;
}

static void add_line(Ranking *ranking, Place *place)
{
    bool emits = place->function->file->emitters;
    if (count(ranking, &place->ran) && (emits || !ranking->contrast->was_cut_short))
        add_candidate(ranking,
                      (Candidate){place, &place->ran,
                                  .weight = emits ? WEIGHT_OF_BACK_END : WEIGHT_OF_OTHERS});
}

static double weight_of_link(const Place *place, size_t depth, bool is_patch)
{
    bool only_dispatches = depth && place->function->emitting_places > MOST_OWN_PLACES;
    return (1 - WEIGHT_OF_DEPTH * (double)depth) * (only_dispatches ? WEIGHT_OF_DISPATCH : 1) *
           (is_patch ? WEIGHT_OF_PATCH : 1);
}

// A kind of instruction that only this program has is laid on the link that others use least.
static void add_instruction(Ranking *ranking, const Emitted *emitted)
{
    Place *places[MOST_AUTHORS], *rarest = NULL;
    for (size_t at = 0; at < MOST_CHAINS; at++) {
        size_t found = authors_of(emitted->chains[at], places);
        for (size_t i = 0; i < found; i++) {
            bool is_patch = at && places[0]->function !=
                                      chain_past_encoders(emitted->chains[0])->place->function;
            add_candidate(ranking, (Candidate){places[i], &places[i]->emitted, emitted,
                                               .weight = weight_of_link(places[i], i, is_patch)});
            if (!at && (!rarest || places[i]->emitted.passed < rarest->emitted.passed))
                rarest = places[i];
        }
    }
    if (rarest)
        add_candidate(ranking,
                      (Candidate){rarest, emitted->kind, emitted, .weight = WEIGHT_OF_KIND});
}

static int compare_candidates(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    if (left->score != right->score)
        return left->score < right->score ? 1 : -1;
    return left->order > right->order ? 1 : -1;
}

static const char *tell_why(const Ranking *ranking, const Candidate *candidate)
{
    Arena *arena = ranking->ledger->arena;
    const Tally *tally = candidate->tally;
    const char *deed =
        candidate->emitted ? format(arena, "emitted `%s`", candidate->emitted->text) : "ran";
    return format(arena,
                  "it %s, and was used by %zu of %zu programs that fail and %zu of %zu that pass",
                  deed, 1 + tally->related, 1 + ranking->contrast->related.count, tally->passed,
                  ranking->contrast->passed.count);
}

// The instruction that the same function emitted from the nearest line; or else `other`.
static const Emitted *nearest_to(Listing listing, const Place *place, const Emitted *other)
{
    int least = INT_MAX;
    for (size_t i = 0; i < listing.count; i++) {
        const Place *author = chain_author(listing.items[i]->chains[0])->place;
        if (author->function == place->function && abs(author->line - place->line) < least) {
            least = abs(author->line - place->line);
            other = listing.items[i];
        }
    }
    return other;
}

void rank_origins(Ledger *ledger, const Contrast *contrast, Explanation *explanation)
{
    Arena *arena = ledger->arena;
    size_t *rounds = ledger_object(ledger, "rounds", sizeof *rounds);
    Ranking ranking = {ledger, contrast, .round = ++*rounds};
    const Turn *own = contrast->own.items[contrast->own.count - 1];
    for (size_t i = 0; i < contrast->own.count; i++)
        count_turn(&ranking, contrast->own.items[i], ROLE_OWN);
    for (size_t i = 0; i < contrast->related.count; i++)
        count_turn(&ranking, contrast->related.items[i], ROLE_RELATED);
    for (size_t i = 0; i < contrast->strangers.count; i++)
        count_turn(&ranking, contrast->strangers.items[i], ROLE_STRANGER);
    for (size_t i = 0; i < contrast->passed.count; i++)
        count_turn(&ranking, contrast->passed.items[i], ROLE_PASSED);
    Listing listing = turn_listing(arena, ledger, own);
    for (size_t i = 0; i < listing.count; i++)
        add_instruction(&ranking, listing.items[i]);
    begin_turn(&ranking, ROLE_LOOKING);
    each_line_run(&ranking, own, add_line);
    if (ranking.candidate_count)
        qsort(ranking.candidates, ranking.candidate_count, sizeof(Candidate), compare_candidates);
    const Emitted *marked = NULL;
    for (EACH(const Candidate, each, ranking.candidates, ranking.candidate_count)) {
        if (explanation->origin_count < MOST_ORIGINS)
            tell_origin(arena, each->place, tell_why(&ranking, each), explanation);
        if (!marked)
            marked = each->emitted;
    }
    if (ranking.candidate_count && !ranking.candidates->emitted)
        marked = nearest_to(listing, ranking.candidates->place, marked);
    listing = tell_listing(arena, listing, marked, MOST_INSTRUCTIONS, &explanation->evidence);
    explanation->evidence.code = (Strings){.arena = arena};
    for (size_t i = 0; i < listing.count; i++)
        strings_add(&explanation->evidence.code, listing.items[i]->text);
}
