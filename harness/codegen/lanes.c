#include "codegen/lanes.h"

typedef struct {
    const Node *node;
    const Vector *operands;
    Type from, to; // the lanes of its first operand, and of its result
    Gives gives;
} Work;

bool node_works_on_lanes(const Node *node)
{
    if (node->op >= OP_PAIR && node->op <= OP_MASK_GE)
        return true;
    return op_class(node->op) == CLASS_OPERATION && type_is_vector(node->type);
}

static Type scalar_of(Type type)
{
    return type_is_vector(type) ? type_of_lane(type) : type;
}

// A scalar, such as the count of a shift, is the same in every lane. An absent operand is zero.
static Bits lane_of(const Work *work, size_t operand, int index)
{
    if (operand >= work->node->count)
        return 0;
    Type type = work->node->children[operand]->type;
    Vector vector = work->operands[operand];
    return type_is_vector(type) ? vector_lane(type, vector, index) : vector.low;
}

static int lanes_taken(const Work *work)
{
    return type_lane_count(work->node->children[0]->type);
}

static Bits on_scalars(Work *work, Op op, Type from, Type to, Bits a, Bits b)
{
    Node operand = {.type = from}, *children = &operand;
    Bits result;
    if (operation_apply(&(Node){op, to, .children = &children, .count = 1}, a, b, &result) !=
        GIVES_VALUE)
        work->gives = GIVES_NOTHING;
    return result;
}

static Bits saturated(Work *work, int64_t value)
{
    return on_scalars(work, OP_CONVERT_SATURATED, I64, work->to, (Bits)value, 0);
}

static Bits byte_at(const Work *work, Bits place)
{
    size_t sources = work->node->op == OP_SHUFFLE ? 2 : 1;
    return place / 16 < sources ? lane_of(work, place / 16, (int)(place % 16)) : 0;
}

// The lanes that an operation widens are extended already, and their products fit in 64 bits.
static Bits product_at(const Work *work, int index)
{
    return lane_of(work, 0, index) * lane_of(work, 1, index);
}

// Of an operation whose result has lanes of another width than its operands.
static Bits resized_lane(Work *work, int index)
{
    Op op = work->node->op;
    int half = lanes_taken(work) / 2;
    switch (op) {
    case OP_CONVERT_HIGH:
        return on_scalars(work, OP_CONVERT, work->from, work->to, lane_of(work, 0, half + index),
                          0);
    case OP_NARROW:
        return saturated(work, (int64_t)lane_of(work, (size_t)(index / lanes_taken(work)),
                                                index % lanes_taken(work)));
    case OP_PRODUCT_LOW:
        return product_at(work, index);
    case OP_PRODUCT_HIGH:
        return product_at(work, half + index);
    case OP_ADD_PAIRS:
        return lane_of(work, 0, 2 * index) + lane_of(work, 0, 2 * index + 1);
    case OP_DOT:
        return product_at(work, 2 * index) + product_at(work, 2 * index + 1);
    default:
        if (index >= lanes_taken(work))
            return 0;
        return on_scalars(work, op, work->from, work->to, lane_of(work, 0, index), 0);
    }
}

static Bits result_lane(Work *work, int index)
{
    Op op = work->node->op;
    if (op_converts(op))
        return resized_lane(work, index);
    Bits a = lane_of(work, 0, index), b = lane_of(work, 1, index);
    if (op >= OP_MASK_EQ)
        return 0 - on_scalars(work, (Op)(OP_EQ + (op - OP_MASK_EQ)), work->from, work->from, a, b);
    switch (op) {
    case OP_SPLAT:
        return a;
    case OP_WITH_LANE:
        return (Bits)index == b ? lane_of(work, 2, 0) : a;
    case OP_SHUFFLE:
        return byte_at(work, lane_of(work, 2, index));
    case OP_SWIZZLE:
        return byte_at(work, b);
    case OP_BLEND:
        return (a & b) | (~a & lane_of(work, 2, index));
    case OP_AND_NOT:
        return a & ~b;
    case OP_ADD_SATURATED:
        return saturated(work, (int64_t)(a + b));
    case OP_SUB_SATURATED:
        return saturated(work, (int64_t)(a - b));
    case OP_AVERAGE:
        return (a + b + 1) >> 1;
    case OP_MUL_Q15:
        return saturated(work, (int64_t)on_scalars(work, OP_SHR, I64, I64, a * b + 0x4000, 15));
    case OP_ABS:
        // The least integer stays as it is, where a scalar's is left open.
        if (type_is_signed(work->to))
            return a >> 63 ? 0 - a : a;
        return on_scalars(work, op, work->from, work->to, a, b);
    default:
        return on_scalars(work, op, work->from, work->to, a, b);
    }
}

static bool has_nan(Type type, Vector vector)
{
    for (int i = 0; i < type_lane_count(type); i++)
        if (bits_are_nan(type_of_lane(type), vector_lane(type, vector, i)))
            return true;
    return false;
}

// Of an operation that gives a scalar from all the lanes.
static Bits summary(const Work *work)
{
    Bits signs = 0;
    int zeros = 0;
    for (int i = 0; i < lanes_taken(work); i++) {
        signs |= (lane_of(work, 0, i) >> (type_width(work->from) - 1) & 1) << i;
        zeros += !lane_of(work, 0, i);
    }
    if (work->node->op == OP_SIGN_BITS)
        return signs;
    return work->node->op == OP_ALL ? !zeros : zeros < lanes_taken(work);
}

Gives lanes_apply(const Node *node, const Vector *operands, Vector *result)
{
    Type taken = node->children[0]->type;
    Work work = {node, operands, scalar_of(taken), scalar_of(node->type), GIVES_VALUE};
    *result = (Vector){0};
    if ((node->op == OP_BITS || node->op == OP_HALF) && has_nan(taken, operands[0]))
        return GIVES_NOTHING;
    if (node->op == OP_BITS)
        *result = operands[0];
    else if (node->op == OP_PAIR)
        *result = (Vector){operands[0].low, operands[1].low};
    else if (node->op == OP_HALF)
        result->low = operands[1].low ? operands[0].high : operands[0].low;
    else if (node->op == OP_LANE)
        result->low = lane_of(&work, 0, (int)operands[1].low);
    else if (!type_is_vector(node->type))
        result->low = summary(&work);
    else
        for (int i = 0; i < type_lane_count(node->type); i++)
            vector_set_lane(node->type, result, i, result_lane(&work, i));
    return work.gives;
}
