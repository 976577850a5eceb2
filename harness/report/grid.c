#include "report/grid.h"

#include <string.h>

enum { MOST_WIDTH = 100 };

typedef struct {
    const char *text; // with any colours
    size_t width;
} Box;

typedef struct {
    Box *boxes; // row by row; the first of each row is its label
    size_t rows, columns, gap;
} Grid;

static Grid grid_make(Arena *arena, size_t most_rows, size_t columns, size_t gap)
{
    return (Grid){arena_alloc(arena, most_rows * columns * sizeof(Box)), 0, columns, gap};
}

static Box *add_row(Grid *grid)
{
    return &grid->boxes[grid->rows++ * grid->columns];
}

static Box plain_box(const char *text)
{
    return (Box){text, text_width(text)};
}

static void add_count(Text *text, Box *box, Sign sign, size_t count, const Look *look)
{
    if (!count)
        return;
    const char *piece = format(text->arena, "%s%zu", sign.symbol, count);
    if (box->width) {
        text_add_char(text, ' ');
        box->width++;
    }
    look_add(text, look, sign.colour, piece);
    box->width += text_width(piece);
}

// Cells that do not apply are left out, and those that the route cannot judge are too, unless the
// box would be empty. `shown` gains what is drawn.
static Box symbol_box(Arena *arena, const Tally *tally, const Look *look, Tally *shown)
{
    Text text = {.arena = arena};
    Box box = {0};
    for (Status status = 0; status < STATUS_COUNT; status++) {
        size_t rest = status == STATUS_UNSUPPORTED ? 0 : tally->of[status];
        for (Excuse excuse = EXCUSE_TRAIT; excuse < EXCUSE_KNOWN && status == STATUS_XFAIL;
             excuse++) {
            add_count(&text, &box, sign_of(status, excuse), tally->excused[excuse], look);
            shown->excused[excuse] += tally->excused[excuse];
            rest -= tally->excused[excuse];
        }
        add_count(&text, &box, sign_of(status, EXCUSE_NONE), rest, look);
        shown->of[status] += rest;
    }
    for (Excuse excuse = EXCUSE_ROUTE_CANNOT_TELL; excuse < EXCUSE_COUNT && !box.width; excuse++) {
        add_count(&text, &box, sign_of(STATUS_UNSUPPORTED, excuse), tally->excused[excuse], look);
        shown->excused[excuse] += tally->excused[excuse];
    }
    box.text = text_string(&text);
    return box;
}

// Boot comes first, as it does on the ladder.
static Strings families_of(Arena *arena, const Matrix *matrix)
{
    Strings all = {.arena = arena}, ordered = {.arena = arena};
    for (EACH(const Row, row, matrix->rows, matrix->row_count))
        strings_add_once(&all, row->family);
    strings_sort(&all);
    if (strings_have(&all, "boot"))
        strings_add(&ordered, "boot");
    for (size_t i = 0; i < all.count; i++)
        strings_add_once(&ordered, all.items[i]);
    return ordered;
}

static Grid by_runtime(Arena *arena, const Matrix *matrix, const Look *look, Tally *shown)
{
    Strings families = families_of(arena, matrix), runtimes = {.arena = arena};
    for (EACH(const Row, row, matrix->rows, matrix->row_count))
        strings_add_once(&runtimes, row->runtime);
    Grid grid = grid_make(arena, matrix->column_count * runtimes.count + 1, families.count + 1, 2);
    Box *heading = add_row(&grid);
    for (size_t i = 0; i < families.count; i++)
        heading[i + 1] = plain_box(families.items[i]);
    for (size_t i = 0; i < matrix->column_count * runtimes.count; i++) {
        size_t column = i / runtimes.count, drawn = 0;
        const char *runtime = runtimes.items[i % runtimes.count];
        Box *boxes = add_row(&grid);
        boxes[0] = plain_box(format(arena, "%s %s", matrix->columns[column].target, runtime));
        for (EACH(const Row, row, matrix->rows, matrix->row_count)) {
            if (!equal(row->runtime, runtime))
                continue;
            Box *box = &boxes[name_index(row->family, families.items, families.count) + 1];
            *box = symbol_box(arena, &row->tallies[column], look, shown);
            drawn += box->width;
        }
        if (!drawn)
            grid.rows--;
    }
    return grid;
}

static Grid by_family(Arena *arena, const Matrix *matrix)
{
    Grid grid = grid_make(arena, matrix->row_count + 2, matrix->column_count + 1, 3);
    Box *targets = add_row(&grid), *routes = add_row(&grid);
    size_t width = 0;
    for (size_t i = 0; i < matrix->column_count; i++) {
        targets[i + 1] = plain_box(matrix->columns[i].target);
        routes[i + 1] = plain_box(format(arena, "(%s)", matrix->columns[i].route->name));
    }
    for (EACH(const Row, row, matrix->rows, matrix->row_count))
        if (strlen(row->runtime) > width)
            width = strlen(row->runtime);
    for (EACH(const Row, row, matrix->rows, matrix->row_count)) {
        bool repeats = row > matrix->rows && equal(row->runtime, row[-1].runtime);
        Box *boxes = add_row(&grid);
        boxes[0] = plain_box(
            format(arena, "%-*s  %s", (int)width, repeats ? "" : row->runtime, row->family));
        for (size_t i = 0; i < matrix->column_count; i++)
            boxes[i + 1] = plain_box(tally_words(arena, &row->tallies[i]));
    }
    return grid;
}

static size_t column_width(const Grid *grid, size_t column)
{
    size_t width = 0;
    for (size_t row = 0; row < grid->rows; row++)
        if (grid->boxes[row * grid->columns + column].width > width)
            width = grid->boxes[row * grid->columns + column].width;
    return width + grid->gap;
}

static void end_line(Text *out)
{
    while (out->size && out->bytes[out->size - 1] == ' ')
        out->size--;
    text_add_char(out, '\n');
}

static void add_box(Text *out, Box box, size_t width)
{
    text_format(out, "%s%*s", text_or(box.text, ""), (int)(width - box.width), "");
}

// Columns that do not fit go in another table below.
static void add_tables(Text *out, const Grid *grid, size_t most_width)
{
    size_t *widths = arena_alloc(out->arena, grid->columns * sizeof *widths);
    for (size_t i = 0; i < grid->columns; i++)
        widths[i] = column_width(grid, i);
    for (size_t first = 1, end = 1; first < grid->columns; first = end) {
        size_t used = widths[0] + widths[end++];
        while (end < grid->columns && used + widths[end] - grid->gap <= most_width)
            used += widths[end++];
        text_add_char(out, '\n');
        for (size_t row = 0; row < grid->rows; row++) {
            const Box *boxes = &grid->boxes[row * grid->columns];
            add_box(out, boxes[0], widths[0]);
            for (size_t i = first; i < end; i++)
                add_box(out, boxes[i], widths[i]);
            end_line(out);
        }
    }
}

static void add_key(Text *out, Sign sign, const Look *look, size_t *used, size_t most_width)
{
    size_t width = text_width(sign.words) + 2;
    if (*used + width > most_width) {
        end_line(out);
        *used = 0;
    }
    look_add(out, look, sign.colour, sign.symbol);
    text_format(out, " %s  ", sign.words);
    *used += width + 2;
}

static void add_legend(Text *out, const Tally *shown, const Look *look, size_t most_width)
{
    size_t used = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (shown->of[status])
            add_key(out, sign_of(status, EXCUSE_NONE), look, &used, most_width);
    for (Excuse excuse = EXCUSE_TRAIT; excuse < EXCUSE_COUNT; excuse++)
        if (shown->excused[excuse])
            add_key(out, sign_of(STATUS_XFAIL, excuse), look, &used, most_width);
    end_line(out);
}

void grid_draw(Text *out, const Matrix *matrix, const Look *look)
{
    if (!look->symbols) {
        Grid grid = by_family(out->arena, matrix);
        add_tables(out, &grid, look->width);
        return;
    }
    Tally shown = {0};
    size_t most_width = look->width < MOST_WIDTH ? look->width : MOST_WIDTH;
    Grid grid = by_runtime(out->arena, matrix, look, &shown);
    if (grid.rows == 1)
        return;
    add_tables(out, &grid, most_width);
    add_legend(out, &shown, look, most_width);
}
