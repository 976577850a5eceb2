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

typedef struct {
    Status status;
    Excuse excuse;
    size_t count;
} Mark;

typedef struct {
    Mark items[STATUS_COUNT + EXCUSE_COUNT];
    size_t count;
} Marks;

static void add_mark(Marks *marks, Mark mark)
{
    if (mark.count)
        marks->items[marks->count++] = mark;
}

// Cells that do not apply are left out, and those that the route cannot judge are too, unless the
// box would be empty.
static Marks marks_of(const Tally *tally)
{
    Marks marks = {0};
    for (Status status = 0; status < STATUS_COUNT; status++) {
        size_t rest = status == STATUS_UNSUPPORTED ? 0 : tally->of[status];
        for (Excuse excuse = EXCUSE_TRAIT; excuse < EXCUSE_KNOWN && status == STATUS_XFAIL;
             excuse++) {
            add_mark(&marks, (Mark){status, excuse, tally->excused[excuse]});
            rest -= tally->excused[excuse];
        }
        add_mark(&marks, (Mark){status, EXCUSE_NONE, rest});
    }
    for (Excuse excuse = EXCUSE_ROUTE_CANNOT_TELL; excuse < EXCUSE_COUNT && !marks.count; excuse++)
        add_mark(&marks, (Mark){STATUS_UNSUPPORTED, excuse, tally->excused[excuse]});
    return marks;
}

// `shown` gains what is drawn.
static Box symbol_box(Arena *arena, const Tally *tally, const Look *look, Tally *shown)
{
    Marks marks = marks_of(tally);
    Text text = {.arena = arena};
    size_t width = 0;
    for (EACH(const Mark, mark, marks.items, marks.count)) {
        Sign sign = sign_of(mark->status, mark->excuse);
        const char *gap = width ? " " : "",
                   *piece = format(arena, "%s%zu", sign.symbol, mark->count);
        text_add(&text, gap);
        look_add(&text, look, sign.colour, piece);
        width += strlen(gap) + text_width(piece);
        if (mark->excuse)
            shown->excused[mark->excuse] += mark->count;
        else
            shown->of[mark->status] += mark->count;
    }
    return (Box){text_string(&text), width};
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

json_t *grid_json(Arena *arena, const Matrix *matrix)
{
    Strings families = families_of(arena, matrix);
    json_t *list = json_array();
    for (size_t column = 0; column < matrix->column_count; column++)
        for (EACH(const Row, row, matrix->rows, matrix->row_count)) {
            Marks marks = marks_of(&row->tallies[column]);
            for (EACH(const Mark, mark, marks.items, marks.count))
                json_array_append_new(list, json_pack("[IssiiI]", (json_int_t)column, row->runtime,
                                                      row->family, (int)mark->status,
                                                      (int)mark->excuse, (json_int_t)mark->count));
        }
    return json_pack("{so so}", "families", json_texts(&families), "marks", list);
}
