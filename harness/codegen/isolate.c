#include "codegen/isolate.h"

#include "codegen/oracle.h"

#include <string.h>

enum { MOST_SIGHTINGS = 400, MOST_ROWS = 24, LEVELS = 3, MOST_OPERANDS = 1 << LEVELS };

typedef struct {
    const Node *node;
    Bits latest[2];    // its operands
    Rows rows[LEVELS]; // what it and the levels below it were given, less their constants
} Sighting;

typedef struct {
    Arena *arena;
    Sighting *items;
    size_t count;
} Sightings;

static Sighting *sighting_of(const Sightings *sightings, const Node *node)
{
    for (EACH(Sighting, sighting, sightings->items, sightings->count))
        if (sighting->node == node)
            return sighting;
    return NULL;
}

// The child's, if it is taken along with its parent.
static const Sighting *below(const Sightings *sightings, const Node *child, int level)
{
    return level && op_class(child->op) == CLASS_OPERATION ? sighting_of(sightings, child) : NULL;
}

static size_t gather_row(const Sightings *sightings, const Sighting *sighting, int level, Bits *row)
{
    size_t width = 0;
    for (size_t i = 0; i < sighting->node->count; i++) {
        const Node *child = sighting->node->children[i];
        const Sighting *inner = below(sightings, child, level);
        if (inner)
            width += gather_row(sightings, inner, level - 1, row + width);
        else if (child->op != OP_LITERAL)
            row[width++] = sighting->latest[i];
    }
    return width;
}

static void add_row_once(Arena *arena, Rows *rows, const Bits *row)
{
    for (size_t i = 0; i < rows->count; i++)
        if (memcmp(rows_at(rows, i), row, rows->width * sizeof *row) == 0)
            return;
    if (rows->count < MOST_ROWS)
        rows_add(arena, rows, row);
}

static void note_sighting(void *context, const Node *node, const Bits *operands)
{
    Sightings *sightings = context;
    Sighting *sighting = sighting_of(sightings, node);
    if (!sighting && sightings->count == MOST_SIGHTINGS)
        return;
    if (!sighting)
        sighting = APPEND(sightings->arena, sightings->items, sightings->count);
    sighting->node = node;
    memcpy(sighting->latest, operands, sizeof sighting->latest);
    for (int level = 0; level < LEVELS; level++) {
        Bits row[MOST_OPERANDS];
        sighting->rows[level].width = gather_row(sightings, sighting, level, row);
        add_row_once(sightings->arena, &sighting->rows[level], row);
    }
}

static const char *spell_levels(const Sightings *sightings, const Node *node, int level,
                                Strings *parameters)
{
    Arena *arena = sightings->arena;
    Text text = {.arena = arena};
    text_format(&text, "(%s.%s", op_name(node->op), type_name(node->type));
    for (size_t i = 0; i < node->count; i++) {
        const Node *child = node->children[i];
        if (below(sightings, child, level)) {
            text_format(&text, " %s", spell_levels(sightings, child, level - 1, parameters));
        } else if (child->op == OP_LITERAL) {
            text_format(&text, " %s", node_text(arena, child));
        } else {
            const char *name = format(arena, "%s:a%zu", type_name(child->type), parameters->count);
            strings_add(parameters, name);
            text_format(&text, " %s", name);
        }
    }
    text_add(&text, ")");
    return text.bytes;
}

static Node *isolated(const Sightings *sightings, const Node *node, int level)
{
    Arena *arena = sightings->arena;
    Strings parameters = {.arena = arena};
    const char *value = spell_levels(sightings, node, level, &parameters);
    bool is_condition = op_class(node->op) == CLASS_CONDITION;
    if (is_condition)
        value = format(arena, "(select.i32 %s i32=1 i32=0)", value);
    return node_parse(arena,
                      format(arena, "(program (function.%s:0 (parameters %s) (do (return %s))))",
                             type_name(is_condition ? I32 : node->type),
                             strings_join(arena, &parameters, " "), value));
}

static bool reaches(const Sightings *sightings, const Node *node, int level)
{
    for (size_t i = 0; i < node->count; i++)
        if (below(sightings, node->children[i], level) &&
            reaches(sightings, node->children[i], level - 1))
            return true;
    return !level;
}

Isolates isolate_operations(Arena *arena, const Language *language, const Program *program,
                            const size_t *rows, size_t row_count)
{
    Sightings sightings = {.arena = arena};
    Isolates isolates = {0};
    for (size_t i = 0; i < row_count; i++)
        oracle_ask(language, program, rows[i], &(Observer){note_sighting, &sightings});
    for (int level = 0; level < LEVELS; level++)
        for (EACH(const Sighting, sighting, sightings.items, sightings.count))
            if (sighting->rows[level].width && reaches(&sightings, sighting->node, level))
                *APPEND(arena, isolates.items, isolates.count) =
                    (Program){isolated(&sightings, sighting->node, level), sighting->rows[level]};
    return isolates;
}
