#include "codegen/vary.h"

#include "codegen/oracle.h"

enum { MOST_OTHERS = 3 };

typedef struct {
    Arena *arena;
    const Language *language;
    const Program *program;
    size_t limit;
    Checks checks;
} Variation;

// Operations that take and give what this one does. The list ends with OP_LITERAL.
static const Op *kin_of(const Node *node)
{
    static const Op reals[] = {OP_ADD, OP_MUL, OP_SUB, OP_DIV, OP_LITERAL};
    static const Op integers[] = {OP_ADD, OP_XOR, OP_MUL, OP_SUB, OP_LITERAL};
    static const Op checked[] = {OP_ADD_CHECKED, OP_SUB_CHECKED, OP_MUL_CHECKED, OP_ADD,
                                 OP_LITERAL};
    static const Op shifts[] = {OP_SHL_MASKED, OP_SHR_MASKED, OP_SHL, OP_ROL, OP_LITERAL};
    static const Op of_a_real[] = {OP_NEG, OP_ABS, OP_FLOOR, OP_SQRT, OP_LITERAL};
    static const Op of_an_integer[] = {OP_NEG, OP_NOT, OP_BSWAP, OP_LITERAL};
    static const Op conditions[] = {OP_EQ, OP_LT, OP_GE, OP_GT, OP_LITERAL};
    static const Op none[] = {OP_LITERAL};
    Op op = node->op;
    if (op_class(op) == CLASS_CONDITION)
        return conditions;
    if (op >= OP_SHL && op <= OP_ROR)
        return shifts;
    if (op >= OP_ADD_CHECKED && op <= OP_REM_CHECKED)
        return checked;
    if (op >= OP_ADD && op <= OP_MAX)
        return type_is_real(node->type) ? reals : integers;
    if (op >= OP_NEG && op <= OP_ROUND)
        return type_is_real(node->type) ? of_a_real : of_an_integer;
    return none;
}

// The tree is changed in place, and put back.
static void offer(Variation *variation, Node *node, Node other)
{
    Arena scratch = {0};
    Node own = *node;
    Program program = *variation->program;
    *node = other;
    bool is_usable = variation->checks.count < variation->limit &&
                     (other.op != own.op || other.bits != own.bits) &&
                     language_can_spell(variation->language, program.root);
    if (is_usable)
        oracle_keep_defined_rows(&scratch, variation->language, &program);
    if (is_usable && program.rows.count)
        *APPEND(variation->arena, variation->checks.items, variation->checks.count) =
            (Check){.text = program_text(variation->arena, &program)};
    *node = own;
    arena_free(&scratch);
}

// Gives each node its `choice`th other form.
static void vary_below(Variation *variation, Node *node, size_t choice)
{
    // The first is a power of two, for which compilers have ways of their own.
    static const int constants[MOST_OTHERS] = {4, -7, 25};
    const Op *kin = kin_of(node);
    Node other = *node;
    for (size_t i = 0; *kin != OP_LITERAL && (i < choice || *kin == node->op); kin++)
        i += *kin != node->op;
    other.op = *kin;
    if (*kin != OP_LITERAL)
        offer(variation, node, other);
    for (size_t i = 0; i < node->count; i++) {
        Node *child = node->children[i];
        bool computes =
            op_class(node->op) == CLASS_OPERATION || op_class(node->op) == CLASS_CONDITION;
        other = *child;
        other.high = 0;
        other.bits = child->op == OP_LITERAL ? bits_of_small(child->type, constants[choice]) : 0;
        if (computes && child->op == OP_LITERAL)
            offer(variation, child, other);
        vary_below(variation, child, choice);
    }
}

Checks program_vary(Arena *arena, const Language *language, const Program *program, size_t limit)
{
    Variation variation = {arena, language, program, .limit = limit};
    for (size_t choice = 0; choice < MOST_OTHERS; choice++)
        vary_below(&variation, program->root->children[program->root->count - 1], choice);
    return variation.checks;
}
