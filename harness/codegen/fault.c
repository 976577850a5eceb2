#include "codegen/fault.h"

#include "codegen/lanes.h"

#include <ctype.h>
#include <string.h>

static bool ignores_sign(Op op)
{
    return (op >= OP_ADD && op <= OP_MUL) || (op >= OP_AND && op <= OP_SHL) || op == OP_ROL ||
           op == OP_ROR || op == OP_NEG || op == OP_NOT || op == OP_BSWAP || op == OP_EQ ||
           op == OP_NE || op == OP_STORE;
}

// Operations that one piece of a back end generates have one name.
static const char *family_of(Op op)
{
    if (op == OP_SHL_MASKED)
        return "shl";
    if (op == OP_SHR_MASKED)
        return "shr";
    if (op == OP_DIV_CHECKED)
        return "div";
    if (op == OP_REM_CHECKED)
        return "rem";
    return op_class(op) == CLASS_CONDITION ? "compare" : op_name(op);
}

// The choices of a shape's EACH lines end its name.
static const char *shape_word(Arena *arena, const char *name)
{
    size_t length = strlen(name);
    for (size_t at = length; at-- && (isdigit((unsigned char)name[at]) || name[at] == '_');)
        length = name[at] == '_' ? at : length;
    return copy_bytes(arena, name, length);
}

static bool is_scaffolding(Op op)
{
    return op_class(op) == CLASS_LEAF || (op_class(op) == CLASS_FRAME && op != OP_NATIVE) ||
           op == OP_DO || op == OP_SET || op == OP_IF || op == OP_UNLESS || op == OP_RETURN ||
           op == OP_TRUTH || op == OP_SELECT || op == OP_CASE || op == OP_CALL || op == OP_PAIR ||
           op == OP_HALF;
}

const char *fault_word(Arena *arena, const Node *node)
{
    if (is_scaffolding(node->op))
        return NULL;
    if (node->op == OP_SHAPE)
        return shape_word(arena, node->name);
    const char *family = family_of(node->op);
    if (node_works_on_lanes(node) && node->op != OP_SPLAT)
        return format(arena, "%s.%s", family, type_name(node->children[0]->type));
    if (node->op == OP_CONVERT || node->op == OP_CONVERT_CHECKED)
        return format(arena, "%s.%s.%s", family, type_name(node->children[0]->type),
                      type_is_real(node->type) ? "real" : "integer");
    if (node->op == OP_GET || node->op == OP_PUT)
        return node->name;
    if (node->type == NO_TYPE || node->op == OP_NATIVE)
        return family;
    bool by_width = node->type <= U64 && (ignores_sign(node->op) || node->op == OP_SHL_MASKED ||
                                          op_class(node->op) == CLASS_CONDITION);
    return by_width ? format(arena, "%s.%d", family, type_width(node->type))
                    : format(arena, "%s.%s", family, type_name(node->type));
}

static bool has_constant(const Node *node)
{
    bool converts = node->op == OP_CONVERT || node->op == OP_CONVERT_CHECKED;
    for (size_t i = 0; i < node->count && op_class(node->op) <= CLASS_CONDITION && !converts; i++)
        if (node->children[i]->op == OP_LITERAL)
            return true;
    return false;
}

static void add_words(const Node *node, Strings *words, bool *all_have_constants)
{
    const char *word = fault_word(words->arena, node);
    if (word) {
        strings_add_once(words, word);
        *all_have_constants = *all_have_constants && has_constant(node);
    }
    for (size_t i = 0; i < node->count; i++)
        add_words(node->children[i], words, all_have_constants);
}

Strings fault_words(Arena *arena, const Node *root)
{
    Strings words = {.arena = arena};
    add_words(root, &words, &(bool){true});
    return words;
}

const char *fault_key(Arena *arena, const Node *root, const json_t *suspects)
{
    Strings words = {.arena = arena};
    bool all_have_constants = true;
    add_words(root, &words, &all_have_constants);
    // In company, which operands are constants is mostly chance.
    if (words.count == 1 && all_have_constants && !json_object_get(suspects, words.items[0]))
        return format(arena, "%s.constant", words.items[0]);
    strings_sort(&words);
    return words.count ? strings_join(arena, &words, " ") : "move";
}
