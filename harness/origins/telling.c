#include "origins/telling.h"

#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

enum { LINES_BEFORE = 4, LINES_AFTER = 2, SOURCE_LIMIT = 32 << 20, TEXT_WIDTH = 34 };

static Origin origin_of(Arena *arena, const Place *place)
{
    const Function *function = place->function;
    const char *name = function->name;
    if (!name)
        name = format(arena, "%s+0x%" PRIx64, path_name(place->module->path), place->address);
    return (Origin){copy(arena, function->file->path), (size_t)place->line,
                    .function = copy(arena, name)};
}

static Strings source_around(Arena *arena, const Origin *origin)
{
    Arena scratch = {0};
    Strings lines = {.arena = arena};
    char *cursor = file_read(&scratch, origin->file, SOURCE_LIMIT, NULL, &(Error){0});
    const char *line;
    for (size_t number = 1; cursor && number <= origin->line + LINES_AFTER; number++) {
        line = next_line(&cursor);
        if (!line)
            break;
        if (number + LINES_BEFORE >= origin->line)
            strings_add(&lines, format(arena, "%s %5zu  %s", number == origin->line ? "=>" : "  ",
                                       number, replace_all(&scratch, line, "\t", "    ")));
    }
    arena_free(&scratch);
    return lines;
}

static void tell_source(Arena *arena, const Place *place, Explanation *explanation)
{
    const Origin *origin = explanation->origins;
    Strings *remarks = &explanation->evidence.remarks;
    remarks->arena = arena;
    if (place->line)
        explanation->evidence.source = source_around(arena, origin);
    if (place->line && !explanation->evidence.source.count)
        strings_add(remarks,
                    format(arena, "the source is not on this machine, as %s", origin->file));
    if (!place->line)
        strings_add(remarks,
                    format(arena,
                           "%s has no %s; for lines, build it with -g and do not strip it, or "
                           "install its package of debugging symbols",
                           path_name(place->module->path),
                           place->function->name ? "debugging information" : "symbol there"));
}

void tell_origin(Arena *arena, const Place *place, const char *why, Explanation *explanation)
{
    Origin origin = origin_of(arena, place);
    origin.why = why;
    if (place->function->told_in == explanation || explanation->origin_count == MOST_ORIGINS)
        return;
    place->function->told_in = explanation;
    *APPEND(arena, explanation->origins, explanation->origin_count) = origin;
    if (explanation->origin_count == 1)
        tell_source(arena, place, explanation);
}

Listing turn_listing(Arena *arena, const Ledger *ledger, const Turn *turn)
{
    Listing listing = {0};
    json_t *listed = json_object();
    for (size_t i = 0; i < turn->count; i++) {
        const LedgerBlock *block = turn->blocks[i];
        if (&ledger->turns[block->first_turn] != turn)
            continue;
        for (EACH(const Emitted, each, block->code, block->count)) {
            const char *key = format(arena, "%" PRIx64 " %s", each->address, each->text);
            if (each->chains[0] && !json_object_get(listed, key))
                *APPEND(arena, listing.items, listing.count) = each;
            json_object_set_new_nocheck(listed, key, json_true());
        }
    }
    json_decref(listed);
    return listing;
}

static const char *line_of(Arena *arena, const Emitted *emitted, bool is_marked)
{
    Text line = {.arena = arena};
    const Place *author = chain_author(emitted->chains[0])->place;
    Origin origin = origin_of(arena, author);
    text_format(&line, "%s %-*s %s", is_marked ? "=>" : "  ", TEXT_WIDTH, emitted->text,
                origin_words(arena, &origin));
    for (size_t i = 1; i < MOST_CHAINS && emitted->chains[i]; i++) {
        const Place *other = chain_author(emitted->chains[i])->place;
        origin = origin_of(arena, other);
        if (other->function != author->function && !strstr(line.bytes, origin.function))
            text_format(&line, ", and %s", origin_words(arena, &origin));
    }
    return line.bytes;
}

Listing tell_listing(Arena *arena, Listing listing, const Emitted *marked, size_t most,
                     EvidenceSummary *evidence)
{
    size_t first = 0;
    for (size_t i = most / 2; i < listing.count; i++)
        if (listing.items[i] == marked)
            first = i - most / 2;
    if (first)
        listing = (Listing){listing.items + first, listing.count - first};
    if (listing.count > most)
        listing.count = most;
    evidence->emitted = (Strings){.arena = arena};
    for (size_t i = 0; i < listing.count; i++) {
        const Emitted *each = listing.items[i], *before = i ? listing.items[i - 1] : NULL;
        if (before && before->address + before->size != each->address)
            strings_add(&evidence->emitted, "   ...");
        strings_add(&evidence->emitted, line_of(arena, each, each == marked));
    }
    return listing;
}
