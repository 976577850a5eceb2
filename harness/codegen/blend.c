#include "codegen/blend.h"

static bool same_head(const Node *a, const Node *b)
{
    return a->op == b->op && a->type == b->type && a->bits == b->bits && a->high == b->high &&
           equal(a->name, b->name);
}

static bool same_tree(const Node *a, const Node *b)
{
    bool is_same = same_head(a, b) && a->count == b->count;
    for (size_t i = 0; is_same && i < a->count; i++)
        is_same = same_tree(a->children[i], b->children[i]);
    return is_same;
}

// What each statement of `base` has become in a block that has only lost statements, or only
// changed them: NULL for one that is gone. NULL if the block has changed in another way.
static Node **fates_in(Arena *arena, const Node *base, const Node *block)
{
    if (block->count == base->count)
        return block->children;
    Node **fates = arena_alloc(arena, base->count * sizeof(Node *));
    size_t kept = 0;
    for (size_t i = 0; i < base->count && kept < block->count; i++)
        if (same_tree(base->children[i], block->children[kept]))
            fates[i] = block->children[kept++];
    return kept == block->count ? fates : NULL;
}

Node *blend(Arena *arena, Node *base, Node *first, Node *second)
{
    if (same_tree(base, first))
        return second;
    bool has_same_count = first->count == base->count && second->count == base->count;
    if (!same_head(base, first) || !same_head(base, second) ||
        (!has_same_count && base->op != OP_DO))
        return first;
    Node **ours = fates_in(arena, base, first), **theirs = fates_in(arena, base, second);
    if (!ours || !theirs)
        return first;
    Node *both = arena_alloc(arena, sizeof *both);
    *both = (Node){base->op, base->type, base->bits, .name = base->name, .high = base->high};
    for (size_t i = 0; i < base->count; i++)
        if (ours[i] && theirs[i])
            *APPEND(arena, both->children, both->count) =
                blend(arena, base->children[i], ours[i], theirs[i]);
    return both;
}
