#include "origins/culprit.h"

#include "base/path.h"
#include "origins/telling.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    REACH = 48,
    MOST_SHOWN = 20,
    MOST_MAKERS = 3,
    PAGE = 4096,
    LEAST_LIKENESS = 2,
    NEWEST_KINDS = 40
};

// The instructions of one process, by address. Of two at one address, the later is kept.
static Listing code_near(const Ledger *ledger, const Turn *last, const Emitted *culprit)
{
    enum { SPAN = 4 * REACH };
    const Emitted *near[2 * SPAN] = {0};
    const Turn *turn = last;
    while (turn->number >= 0)
        turn--;
    for (; turn <= last; turn++)
        for (size_t i = 0; i < turn->count; i++)
            for (EACH(const Emitted, each, turn->blocks[i]->code, turn->blocks[i]->count))
                if (each->chains[0] && each->address - culprit->address + SPAN < COUNT(near))
                    near[each->address - culprit->address + SPAN] = each;
    near[SPAN] = culprit;
    Listing listing = {0};
    for (size_t i = 0; i < COUNT(near); i++)
        if (near[i])
            *APPEND(ledger->arena, listing.items, listing.count) = near[i];
    return listing;
}

// A register's halves differ in their first letter, as w1 and x1 do, or eax and rax.
static Strings registers_of(Arena *arena, const Emitted *emitted)
{
    Strings words = split(arena, emitted->text, " ,()[]{}!*%$"), names = {.arena = arena};
    for (size_t i = 1; i < words.count; i++)
        if (isalpha((unsigned char)*words.items[i]) && words.items[i][1])
            strings_add(&names, words.items[i] + (strchr("wxer", *words.items[i]) != NULL));
    return names;
}

static void tell_chain(Arena *arena, const Emitted *emitted, const char *why,
                       Explanation *explanation)
{
    for (size_t i = 0; i < MOST_CHAINS && emitted->chains[i]; i++)
        tell_origin(arena, chain_author(emitted->chains[i])->place,
                    format(arena, "it %s `%s`, which %s", i ? "wrote a part of" : "emitted",
                           emitted->text, why),
                    explanation);
}

static bool tell_culprit(const Ledger *ledger, const Turn *turn, const Emitted *culprit,
                         const char *deed, Explanation *explanation)
{
    Arena *arena = ledger->arena;
    if (!culprit || !culprit->chains[0])
        return false;
    Listing listing = code_near(ledger, turn, culprit);
    Strings used = registers_of(arena, culprit);
    size_t makers = 0;
    tell_chain(arena, culprit, deed, explanation);
    for (size_t i = listing.count; i-- && makers < MOST_MAKERS;) {
        const Emitted *each = listing.items[i];
        Strings names = registers_of(arena, each);
        bool shares = false;
        for (size_t j = 0; j < names.count && each->address < culprit->address; j++)
            shares = shares || strings_have(&used, names.items[j]);
        if (shares)
            tell_chain(arena, each, "comes before that one and has one of its registers",
                       explanation);
        makers += shares;
    }
    const Chain *author = chain_author(culprit->chains[0]);
    if (author->caller)
        tell_origin(arena, author->caller->place, "it called the first of these", explanation);
    for (const Chain *link = chain_past_encoders(culprit->chains[0]); link && link != author;
         link = link->caller)
        if (link->caller == author)
            tell_origin(arena, link->place, "the first of these called it", explanation);
    tell_listing(arena, listing, culprit, MOST_SHOWN, &explanation->evidence);
    return true;
}

bool culprit_at(const Ledger *ledger, uint64_t address, const unsigned char *bytes, size_t size,
                const char *deed, Explanation *explanation)
{
    for (EACH(const Turn, turn, ledger->turns, ledger->turn_count))
        for (size_t i = 0; i < turn->count; i++)
            for (EACH(const Emitted, each, turn->blocks[i]->code, turn->blocks[i]->count))
                if (each->address == address && memcmp(each->bytes, bytes, size) == 0)
                    return tell_culprit(ledger, turn, each, deed, explanation);
    return false;
}

bool culprit_of_breach(const Ledger *ledger, const Breach *breach, Explanation *explanation)
{
    unsigned char bytes[16];
    size_t size =
        hex_decode(replace_all(ledger->arena, breach->bytes, " ", ""), bytes, sizeof bytes);
    return culprit_at(ledger, breach->address, bytes, size, "broke the rule", explanation);
}

const char *culprit_in_file(Arena *arena, const Lane *lane, const char *path, uint64_t offset,
                            const char *why, Explanation *explanation)
{
    Ledger ledger = {arena, lane_get(arena, lane, KEY_SYSROOT), .objects = json_object()};
    const SourceMap *module = source_map_read(arena, path, ledger.sysroot);
    uint64_t address = source_map_address(module, offset);
    const Place *place = ledger_place(&ledger, module, address);
    SourceFrame frames[MOST_SHOWN];
    const SourceFrame *outer =
        &frames[source_map_frames(module, address, frames, COUNT(frames)) - 1];
    if (place)
        tell_origin(arena, place, why, explanation);
    ledger_free(&ledger);
    if (!outer->function)
        return format(arena, "%s+0x%" PRIx64, path_name(path), address);
    return format(arena, "%s+0x%" PRIx64, outer->function, address - outer->start);
}

// How well the block fits the evidence's code, if its instruction `at` lay at `pc`. 0 for not at all.
static size_t likeness(const Evidence *evidence, uint64_t pc, const LedgerBlock *block,
                       const Emitted *at)
{
    size_t score = at->address % PAGE == pc % PAGE;
    for (EACH(const Emitted, each, block->code, block->count)) {
        unsigned char bytes[16];
        size_t size = each->size < sizeof bytes ? each->size : sizeof bytes;
        bool is_same = evidence_read(evidence, pc + each->address - at->address, bytes, size) &&
                       memcmp(bytes, each->bytes, size) == 0;
        if (each == at && !is_same)
            return 0;
        score += is_same && each->address - at->address + REACH < (uint64_t)2 * REACH;
    }
    return score;
}

static bool lies_in_generated_code(const Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    return region && region->executable && !region->local && *region->path != '[';
}

static bool is_wild(const Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    return !region || !region->executable;
}

bool crash_is_wild(const Evidence *evidence)
{
    uint64_t pc;
    return evidence_role(evidence, NULL, ROLE_PC, &pc) && is_wild(evidence, pc);
}

bool crash_is_generated(const Evidence *evidence)
{
    uint64_t pc;
    return evidence->signal && evidence->generates_code &&
           evidence_role(evidence, NULL, ROLE_PC, &pc) &&
           (lies_in_generated_code(evidence, pc) || is_wild(evidence, pc));
}

// The instruction that is at `address` in the evidence, or else the one that ends there.
static bool tell_likest(const Ledger *ledger, const Evidence *evidence, uint64_t address,
                        bool is_return, Explanation *explanation)
{
    const Emitted *found = NULL;
    const Turn *where = NULL;
    size_t best = LEAST_LIKENESS;
    for (EACH(const Turn, turn, ledger->turns, ledger->turn_count))
        for (size_t i = 0; i < turn->count; i++) {
            const LedgerBlock *block = turn->blocks[i];
            for (size_t at = is_return && block->count ? block->count - 1 : 0; at < block->count;
                 at++) {
                const Emitted *each = &block->code[at];
                size_t score =
                    likeness(evidence, address - (is_return ? each->size : 0), block, each);
                if (score >= best) {
                    best = score;
                    found = each;
                    where = turn;
                }
            }
        }
    return tell_culprit(ledger, where, found,
                        is_return ? "made the last call before the fault" : "faulted", explanation);
}

bool culprit_of_crash(const Ledger *ledger, const Evidence *evidence, bool has_crashed,
                      Explanation *explanation)
{
    uint64_t pc = 0, back = 0;
    evidence_role(evidence, NULL, ROLE_PC, &pc);
    if (!crash_is_wild(evidence))
        return tell_likest(ledger, evidence, pc, false, explanation);
    for (EACH(const Turn, turn, ledger->turns, ledger->turn_count))
        if (has_crashed && turn->last && turn->last->count)
            return tell_culprit(ledger, turn, &turn->last->code[turn->last->count - 1],
                                "was the last instruction to run", explanation);
    // A handler ran after the fault.
    if (!evidence_role(evidence, NULL, ROLE_LINK, &back) &&
        evidence_role(evidence, NULL, ROLE_SP, &back))
        evidence_word(evidence, back, &back);
    if (*cpu_get(&evidence->cpu, CPU_THUMB_FLAG))
        back &= ~(uint64_t)1;
    return lies_in_generated_code(evidence, back) &&
           tell_likest(ledger, evidence, back, true, explanation);
}

// The first instruction that ran from each line that emits, in the order in which they did.
static Listing first_of_each_line(const Ledger *ledger, const Turn *turn)
{
    Listing all = turn_listing(ledger->arena, ledger, turn), firsts = {0};
    for (size_t i = 0; i < all.count; i++) {
        Place *author = chain_author(all.items[i]->chains[0])->place;
        if (!author->emitted.own++)
            *APPEND(ledger->arena, firsts.items, firsts.count) = all.items[i];
    }
    return firsts;
}

static size_t count_from(Listing listing, const Function *function)
{
    size_t count = 0;
    for (size_t i = 0; i < listing.count; i++)
        count += chain_author(listing.items[i]->chains[0])->place->function == function;
    return count;
}

// What has run before has done no harm so far, so the lines whose code ran last for the first time
// are the likeliest, and of their functions the one that has most of them.
bool culprit_of_start(const Ledger *ledger, Explanation *explanation)
{
    Arena *arena = ledger->arena;
    if (!ledger->turn_count)
        return false;
    Listing newest = first_of_each_line(ledger, &ledger->turns[ledger->turn_count - 1]);
    if (newest.count > NEWEST_KINDS)
        newest = (Listing){newest.items + newest.count - NEWEST_KINDS, NEWEST_KINDS};
    for (size_t share = newest.count; share; share--)
        for (size_t i = newest.count; i--;) {
            const Place *author = chain_author(newest.items[i]->chains[0])->place;
            if (count_from(newest, author->function) == share)
                tell_origin(
                    arena, author,
                    format(arena,
                           "this is a guess, since nothing passes to compare with: "
                           "it emitted %zu of the last %zu kinds of instruction that ran for "
                           "the first time",
                           share, newest.count),
                    explanation);
        }
    tell_listing(arena, newest, newest.count ? newest.items[newest.count - 1] : NULL, NEWEST_KINDS,
                 &explanation->evidence);
    return newest.count > 0;
}
