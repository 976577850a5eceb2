#include "codegen/shapes.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/suggest.h"
#include "codegen/meaning.h"
#include "codegen/oracle.h"
#include "suite/expression.h"
#include "suite/feature_slip.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_LIMIT = 1 << 20, MOST_CHOICES = 500, MOST_SHAPES = 10000, MOST_EXITS = 1000 };

static const char keywords[] = "SHAPE GIVES EACH WHEN EXITS ALONE";

typedef struct {
    const char *name; // with its braces: "${size}"
    Strings values;
} Choice;

// The shape that is being read.
typedef struct {
    const char *name, *gives;
    int line, gives_line;
    Choice *choices;
    size_t choice_count, combinations;
    Text text;
    int exits;
    bool is_alone, is_left_out;
} Draft;

typedef struct {
    Arena *arena;
    const Lane *lane;
    const char *comment, *comment_end;
    const char *path, *stem; // the second is the file's name, less its extension
    int line;
    Draft draft;
    Strings families;
    Shapes *shapes;
    Error *error;
    bool keeps_lines; // so a comment that speaks to the compiler can stay
} Reader;

static bool is_word(const char *text)
{
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-' && *at != '_')
            return false;
    return *text;
}

const Shape *shapes_find(const Shapes *shapes, const char *name)
{
    for (EACH(const Shape, shape, shapes->items, shapes->count))
        if (equal(shape->name, name))
            return shape;
    return NULL;
}

// The first two rows are what a tracing compiler is warmed on. The rest have each remainder of a
// small number, each order, and the ends of the range.
Rows shape_operands(Arena *arena, size_t count)
{
    static const unsigned char pairs[][2] = {
        {7, 3},  {12, 40}, {0, 0},   {255, 1}, {1, 255}, {2, 2},  {33, 64},   {100, 17},
        {3, 0},  {4, 9},   {5, 128}, {6, 6},   {8, 31},  {9, 5},  {10, 32},   {11, 200},
        {13, 4}, {14, 7},  {15, 63}, {64, 8},  {0, 10},  {31, 1}, {128, 127}, {254, 255}};
    Rows rows = {.width = 2};
    for (size_t i = 0; i < COUNT(pairs) && i < count; i++)
        rows_add(arena, &rows, (Bits[]){pairs[i][0], pairs[i][1]});
    return rows;
}

// The text of a shape is its language's, so only what looks like one of our names is taken for one.
static bool check_names(Reader *reader, const char *text)
{
    for (const char *at = text; (at = strstr(at, "${")); at++) {
        const char *name = copy_bytes(reader->arena, at + 2, strcspn(at + 2, "}\n"));
        if (is_word(name) && !equal(name, "function") && (at == text || at[-1] != '$'))
            return fail(reader->error, "this shape uses ${%s}; add a line 'EACH: %s = ...'", name,
                        name);
    }
    return true;
}

// A shape that had no answer for its operands would be passed over in silence.
static bool check_defined(const Reader *reader, const Node *gives)
{
    Program program = {&(Node){.op = OP_PROGRAM, .children = &(Node *){(Node *)gives}, .count = 1},
                       .rows = shape_operands(reader->arena, SIZE_MAX)};
    for (size_t row = 0; row < program.rows.count; row++)
        if (oracle_ask(&(Language){0}, &program, row, NULL).gives != GIVES_VALUE)
            return fail(reader->error,
                        "GIVES: has no value for a = %d and b = %d; divide by no zero, and shift "
                        "by 0 to 31",
                        (int)rows_at(&program.rows, row)[0], (int)rows_at(&program.rows, row)[1]);
    return true;
}

static bool add_combination(Reader *reader, const char *family, size_t number)
{
    Arena *arena = reader->arena;
    const Draft *draft = &reader->draft;
    const char *name = family, *gives = draft->gives, *text = text_string(&draft->text);
    for (EACH(const Choice, choice, draft->choices, draft->choice_count)) {
        size_t place = number % choice->values.count;
        number /= choice->values.count;
        name = format(arena, "%s_%zu", name, place);
        gives = replace_all(arena, gives, choice->name, choice->values.items[place]);
        text = replace_all(arena, text, choice->name, choice->values.items[place]);
    }
    text = replace_all(arena, text, "${reach}", lane_get(arena, reader->lane, KEY_BRANCH_REACH));
    Shape shape = {replace_all(arena, name, "-", "_"),
                   family,
                   text,
                   format(arena, "%s:%d", reader->path, draft->line),
                   .exits = draft->exits,
                   .is_alone = draft->is_alone};
    if (!check_names(reader, text))
        return false;
    if (shapes_find(reader->shapes, shape.name) || reader->shapes->count == MOST_SHAPES)
        return fail(reader->error, "%s",
                    reader->shapes->count == MOST_SHAPES
                        ? "there are too many shapes; give fewer values in EACH:"
                        : "this shape's name is too like another's; rename it");
    shape.gives = meaning_parse(arena, gives, reader->error);
    if (shape.gives && !check_defined(reader, shape.gives))
        shape.gives = NULL;
    if (!shape.gives)
        reader->line = draft->gives_line;
    else if (!draft->is_left_out)
        *APPEND(arena, reader->shapes->items, reader->shapes->count) = shape;
    return shape.gives != NULL;
}

static bool end_shape(Reader *reader)
{
    const Draft *draft = &reader->draft;
    int line = reader->line;
    if (!draft->name)
        return true;
    const char *family = format(reader->arena, "%s-%s", reader->stem, draft->name);
    reader->line = draft->line;
    if (strings_have(&reader->families, family))
        return fail(reader->error, "there is a shape '%s' already; rename one", draft->name);
    strings_add(&reader->families, family);
    if (!draft->gives)
        return fail(reader->error, "this shape needs its answer, as in 'GIVES: a + b'; add it");
    if (!strstr(text_string(&draft->text), "${function}"))
        return fail(reader->error, "this shape must define the function ${function}(a, b); add it");
    for (size_t i = 0; i < draft->combinations; i++)
        if (!add_combination(reader, family, i))
            return false;
    reader->line = line;
    return true;
}

// "1 | 2.5 | x", or "0..9".
static Strings values_of(Arena *arena, const char *text)
{
    Strings values = {.arena = arena};
    char *end;
    long first = strtol(text, &end, 10), last = first - 1;
    if (end != text && starts_with(end, "..") && isdigit((unsigned char)end[2]))
        last = strtol(end + 2, &end, 10);
    for (long value = first; !*end && value <= last && values.count <= MOST_CHOICES; value++)
        strings_add(&values, format(arena, "%ld", value));
    if (values.count)
        return values;
    for (const char *bar; (bar = strstr(text, " | ")); text = bar + strlen(" | "))
        strings_add(&values, trim(copy_bytes(arena, text, (size_t)(bar - text))));
    strings_add(&values, skip_space(text));
    return values;
}

static bool take_choice(Reader *reader, const char *value)
{
    Arena *arena = reader->arena;
    Draft *draft = &reader->draft;
    const char *name = trim(copy_bytes(arena, value, strcspn(value, "=")));
    const char *list = strchr(value, '=') ? skip_space(strchr(value, '=') + 1) : "";
    if (!is_word(name) || !*list || equal(name, "function") || equal(name, "reach"))
        return fail(reader->error,
                    "EACH: needs a name of its own and values, as in 'size = 1 | 50'");
    Choice choice = {format(arena, "${%s}", name), values_of(arena, list)};
    for (EACH(const char *, each, choice.values.items, choice.values.count))
        if (choice.values.count < 2 ||
            (strstr(*each, "..") && !(*each)[strspn(*each, "0123456789. ")]))
            return fail(reader->error, "EACH: needs values with ' | ' between them, or one rising "
                                       "range with no spaces, as in 0..9");
    *APPEND(arena, draft->choices, draft->choice_count) = choice;
    draft->combinations *= choice.values.count;
    if (draft->combinations > MOST_CHOICES)
        return fail(reader->error, "this makes over %d shapes; give fewer values", MOST_CHOICES);
    return true;
}

static bool take_directive(Reader *reader, const char *keyword, const char *value)
{
    Draft *draft = &reader->draft;
    double number;
    if (equal(keyword, "SHAPE")) {
        if (!end_shape(reader))
            return false;
        *draft = (Draft){value, .line = reader->line, .combinations = 1,
                         .text.arena = reader->arena, .exits = -1};
        return is_word(value) || fail(reader->error, "SHAPE: needs a name of one word");
    }
    if (!draft->name)
        return fail(reader->error, "%s: belongs below a SHAPE: line; move it there", keyword);
    if (equal(keyword, "EACH"))
        return take_choice(reader, value);
    if (equal(keyword, "ALONE"))
        return parse_flag(value, &draft->is_alone) || fail(reader->error, "ALONE: needs yes or no");
    if (equal(keyword, "WHEN")) {
        if (!features_check(reader->arena, reader->lane, value, reader->error))
            return false;
        draft->is_left_out |= !expression_holds(value, &reader->lane->features);
        return true;
    }
    if (equal(keyword, "EXITS")) {
        if (!parse_number(value, &number) || number < 0 || number > MOST_EXITS)
            return fail(reader->error, "EXITS: needs a number from 0 to %d", MOST_EXITS);
        draft->exits = (int)number;
        return true;
    }
    if (draft->gives)
        return fail(reader->error, "this shape has a GIVES: already; is a SHAPE: line missing?");
    draft->gives = value;
    draft->gives_line = reader->line;
    return true;
}

// A comment is left out, so that a shape can be written on one line.
static bool take_comment(Reader *reader, const char *text)
{
    Arena *arena = reader->arena;
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    if (!length || *skip_space(text + length) != ':')
        return true;
    char *word = copy_bytes(arena, text, length);
    bool is_shouted = true;
    for (char *at = word; *at; at++) {
        is_shouted = is_shouted && isupper((unsigned char)*at);
        *at = (char)toupper((unsigned char)*at);
    }
    Strings known = split_words(arena, keywords);
    if (strings_have(&known, word))
        return take_directive(reader, word, trim(copy(arena, strchr(text, ':') + 1)));
    return !is_shouted || !nearest(word, &known) ||
           check_choice(arena, "directive", word, known, reader->error);
}

static bool take_line(Reader *reader, const char *line)
{
    const char *start = skip_space(line);
    bool is_comment = starts_with(start, reader->comment);
    bool is_pragma = is_comment && reader->keeps_lines && reader->draft.name &&
                     islower((unsigned char)start[strlen(reader->comment)]);
    if (is_comment && !is_pragma) {
        char *text = trim(copy(reader->arena, start + strspn(start, reader->comment)));
        if (ends_with(text, reader->comment_end))
            text[strlen(text) - strlen(reader->comment_end)] = '\0';
        return take_comment(reader, text);
    }
    if (!*start)
        return true;
    if (!reader->draft.name)
        return fail(reader->error, "this code is in no shape; put '%s SHAPE: NAME' above it",
                    reader->comment);
    text_format(&reader->draft.text, "%s%s", reader->draft.text.size ? "\n" : "", line);
    return true;
}

static bool read_file(Reader *reader, const char *path)
{
    char *cursor = file_read_text(reader->arena, path, FILE_LIMIT, reader->error);
    if (!cursor)
        return false;
    const char *name = path_name(path);
    reader->stem = copy_bytes(reader->arena, name, strlen(name) - strlen(path_extension(name)));
    reader->path = path_shown(reader->arena, path);
    reader->draft = (Draft){0};
    reader->line = 1;
    bool good = is_word(reader->stem) ||
                fail(reader->error, "this file's name must have only letters, digits, - and _");
    for (const char *line; good && (line = next_line(&cursor)); reader->line += good)
        good = take_line(reader, line);
    if (good)
        good = end_shape(reader);
    if (good && !reader->draft.name) {
        reader->line = 1;
        good = fail(reader->error, "there is no '%s SHAPE: NAME' here; add one", reader->comment);
    }
    return good || fail_at(reader->error, reader->path, reader->line, 1, "%s", reader->error->text);
}

bool shapes_load(Arena *arena, const Lane *lane, const LanguageFolder *files, Shapes *shapes,
                 Error *error)
{
    const char *folder = path_join(arena, files->folder, "shapes");
    Strings names = folder_list(arena, folder);
    Reader reader = {arena,
                     lane,
                     files->comment,
                     files->comment_end,
                     .keeps_lines = language_flag(files, "language", "keeps-lines"),
                     .families.arena = arena,
                     .shapes = shapes,
                     .error = error};
    for (EACH(const char *, name, names.items, names.count))
        if (**name != '.' && **name != '#' && !ends_with(*name, "~") &&
            !read_file(&reader, path_join(arena, folder, *name)))
            return false;
    return true;
}
