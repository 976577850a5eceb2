#include "codegen/steer.h"

#include "codegen/fault.h"
#include "codegen/oracle.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_PROGRAM = 30 };

typedef struct {
    Arena *arena;
    const char *word;
    size_t first_spare; // the number of a variable that the program does not have
} Steering;

static size_t count_word(Arena *arena, const Node *node, const char *word)
{
    size_t count = equal(fault_word(arena, node), word);
    for (size_t i = 0; i < node->count; i++)
        count += count_word(arena, node->children[i], word);
    return count;
}

static bool can_be_taken_out(Arena *arena, const Node *node, const char *word)
{
    for (size_t i = 0; i < node->count; i++)
        if (can_be_taken_out(arena, node->children[i], word))
            return true;
    return op_class(node->op) <= CLASS_EXPRESSION && equal(fault_word(arena, node), word);
}

// The word of the fault's that the program has least of; NULL if it lacks one of them altogether.
static const char *rarest_word(Arena *arena, const Node *root, const Strings *words)
{
    const char *rarest = NULL;
    size_t least = SIZE_MAX;
    for (EACH(const char *, word, words->items, words->count)) {
        size_t count = count_word(arena, root, *word);
        if (!count)
            return NULL;
        if (count < least && can_be_taken_out(arena, root, *word)) {
            least = count;
            rarest = *word;
        }
    }
    return rarest;
}

static size_t next_variable(const Node *node)
{
    size_t next =
        node->op == OP_VARIABLE && *node->name == 'v' ? strtoul(node->name + 1, NULL, 10) + 1 : 0;
    for (size_t i = 0; i < node->count; i++) {
        size_t other = next_variable(node->children[i]);
        next = other > next ? other : next;
    }
    return next;
}

// An operand of the same type if there is one, and else a variable that stays zero.
static Node *stand_in_for(const Steering *steering, const Node *node)
{
    Arena *arena = steering->arena;
    if (op_class(node->op) == CLASS_STATEMENT)
        return node_parse(arena, "(do)");
    if (op_class(node->op) == CLASS_CONDITION) {
        Type other = type_is_real(node->type) || type_width(node->type) > 32 ? I32 : F64;
        return node_parse(arena,
                          format(arena, "(eq.%s %s:v%zu %s=0)", type_name(other), type_name(other),
                                 steering->first_spare + other, type_name(other)));
    }
    for (size_t i = 0; i < node->count && op_class(node->op) == CLASS_OPERATION; i++)
        if (node->children[i]->type == node->type && node->children[i]->op != OP_LITERAL)
            return node->children[i];
    return node_parse(
        arena, format(arena, "%s:v%zu", type_name(node->type), steering->first_spare + node->type));
}

static Node *without_word(const Steering *steering, Node *node)
{
    bool has_it = equal(fault_word(steering->arena, node), steering->word);
    for (size_t i = 0; i < node->count; i++)
        node->children[i] = without_word(steering, node->children[i]);
    return has_it ? stand_in_for(steering, node) : node;
}

// A fault that needs many nodes is one of registers or of size, which taking out any word may cure.
Steered program_steer(Arena *arena, const Language *language, Check check, Checks faults,
                      size_t own)
{
    Arena scratch = {0};
    Program program = program_parse(&scratch, check.text);
    Steering steering = {&scratch, .first_spare = next_variable(program.root)};
    Strings taken = {.arena = &scratch};
    Steered steered = {0};
    for (size_t i = 0; i < faults.count && node_size(program.root) > SMALL_PROGRAM; i++) {
        const Node *fault = program_parse(&scratch, faults.items[i].text).root;
        Strings words = fault_words(&scratch, fault);
        if (node_size(fault) > SMALL_PROGRAM && i >= own)
            continue;
        steering.word = rarest_word(&scratch, program.root, &words);
        if (!steering.word)
            continue;
        program.root = without_word(&steering, program.root);
        steered.fault = taken.count ? steered.fault : i;
        strings_add(&taken, steering.word);
    }
    bool is_usable = taken.count && language_can_spell(language, program.root);
    if (is_usable)
        oracle_keep_defined_rows(&scratch, language, &program);
    if (is_usable && program.rows.count) {
        steered.check =
            (Check){copy(arena, program_text(&scratch, &program)), .family = check.family};
        steered.without = strings_join(arena, &taken, " and ");
    }
    arena_free(&scratch);
    return steered;
}
