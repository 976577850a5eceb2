#include "codegen/fault.h"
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

static const char *word_for(Arena *arena, const Node *node, const json_t *suspects)
{
    const char *family = family_of(node->op);
    if (node->op == OP_CONVERT || node->op == OP_CONVERT_CHECKED)
        return format(arena, "%s.%s.%s", family, type_name(node->children[0]->type),
                      type_is_real(node->type) ? "real" : "integer");
    if (node->op == OP_GET || node->op == OP_PUT)
        return node->name;
    if (node->type == TYPE_COUNT || node->op == OP_NATIVE)
        return family;
    bool by_width =
        !type_is_real(node->type) && (ignores_sign(node->op) || node->op == OP_SHL_MASKED ||
                                      op_class(node->op) == CLASS_CONDITION);
    const char *word = by_width ? format(arena, "%s.%d", family, type_width(node->type))
                                : format(arena, "%s.%s", family, type_name(node->type));
    bool has_constant = false;
    for (size_t i = 0; i < node->count && op_class(node->op) <= CLASS_CONDITION; i++)
        has_constant |= node->children[i]->op == OP_LITERAL;
    return has_constant && !json_object_get(suspects, word) ? format(arena, "%s.constant", word)
                                                            : word;
}

static bool is_scaffolding(Op op)
{
    return op_class(op) == CLASS_LEAF || (op_class(op) == CLASS_FRAME && op != OP_NATIVE) ||
           op == OP_DO || op == OP_SET || op == OP_IF || op == OP_UNLESS || op == OP_RETURN ||
           op == OP_TRUTH || op == OP_SELECT || op == OP_CASE || op == OP_CALL;
}

static void add_words(const Node *node, const json_t *suspects, Strings *words)
{
    if (!is_scaffolding(node->op))
        strings_add_once(words, word_for(words->arena, node, suspects));
    for (size_t i = 0; i < node->count; i++)
        add_words(node->children[i], suspects, words);
}

const char *fault_key(Arena *arena, const Node *root, const json_t *suspects)
{
    Strings words = {.arena = arena};
    add_words(root, suspects, &words);
    // In company, which operands are constants is mostly chance.
    Strings plain = {.arena = arena};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *mark = strstr(word, ".constant");
        strings_add_once(&plain, mark ? copy_bytes(arena, word, (size_t)(mark - word)) : word);
    }
    if (plain.count > 1)
        words = plain;
    strings_sort(&words);
    return words.count ? strings_join(arena, &words, " ") : "move";
}
