#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "suite/compiler_facts.h"
#include "suite/survey.h"
#include "suite/test_suite.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

enum { TEMPLATE_LIMIT = 1 << 20 };

typedef struct {
    const char *path, *template;
} NewFile;

typedef struct {
    Arena *arena;
    const Suite *suite;
    Error *error;
    const char *triple, *extension; // from the flags; may be NULL
    Strings values;                 // KEY=VALUE, for each @KEY@
    NewFile *files;
    size_t file_count;
    Text advice;
} Scaffold;

static const char *value_of(const Scaffold *scaffold, const char *key)
{
    return text_or(paired_with(&scaffold->values, key), "");
}

static void set_value(Scaffold *scaffold, const char *key, const char *value)
{
    scaffold->values.arena = scaffold->arena;
    strings_add(&scaffold->values, format(scaffold->arena, "%s=%s", key, value));
}

// NULL if one of the line's keys is empty.
static const char *fill_line(const Scaffold *scaffold, const char *line)
{
    Text text = {.arena = scaffold->arena};
    for (; *line; line++) {
        size_t size = *line == '@' ? strspn(line + 1, "abcdefghijklmnopqrstuvwxyz-") : 0;
        if (!size || line[size + 1] != '@') {
            text_add_char(&text, *line);
            continue;
        }
        const char *value = value_of(scaffold, copy_bytes(scaffold->arena, line + 1, size));
        if (!*value)
            return NULL;
        text_add(&text, value);
        line += size + 1;
    }
    return text_string(&text);
}

static const char *template_path(const Scaffold *scaffold, const char *name)
{
    return format(scaffold->arena, "%s/templates/%s", scaffold->suite->installed, name);
}

static const char *fill_template(const Scaffold *scaffold, const char *name)
{
    Arena *arena = scaffold->arena;
    char *cursor =
        file_read_text(arena, template_path(scaffold, name), TEMPLATE_LIMIT, scaffold->error);
    if (!cursor)
        return NULL;
    Text text = {.arena = arena};
    for (const char *line; (line = next_line(&cursor));) {
        const char *filled = fill_line(scaffold, line);
        if (filled)
            text_format(&text, "%s\n", filled);
    }
    return text_string(&text);
}

// The nearest tree that the current folder is in; else the current folder starts one.
static const char *own_tree(const Scaffold *scaffold)
{
    const char *here = path_absolute(scaffold->arena, "."), *root = scaffold->suite->roots.items[0];
    const char *real = path_real(scaffold->arena, here);
    if (!real)
        return here;
    return path_below(real, root) ? root : real;
}

static const char *add_file(Scaffold *scaffold, const char *relative, const char *template)
{
    const char *path = path_join(scaffold->arena, own_tree(scaffold), relative);
    *APPEND(scaffold->arena, scaffold->files, scaffold->file_count) = (NewFile){path, template};
    return path_shown(scaffold->arena, path);
}

static bool create_file(const char *path, const char *text, Error *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0)
        return fail(error, "cannot create %s: %s", path, strerror(errno));
    bool written = write_all(file, text, strlen(text));
    bool closed = close(file) == 0;
    if (!written || !closed)
        return fail(error, "cannot create %s: %s", path, strerror(errno));
    return true;
}

static bool none_exists(const Scaffold *scaffold)
{
    for (size_t i = 0; i < scaffold->file_count; i++)
        if (path_exists(scaffold->files[i].path))
            return fail(scaffold->error, "%s exists already; edit it, or choose another name",
                        path_shown(scaffold->arena, scaffold->files[i].path));
    return true;
}

static bool create_files(const Scaffold *scaffold)
{
    for (EACH(const NewFile, file, scaffold->files, scaffold->file_count)) {
        const char *text = fill_template(scaffold, file->template);
        if (!text)
            return false;
        if (!folder_make(path_folder(scaffold->arena, file->path), scaffold->error) ||
            !create_file(file->path, text, scaffold->error))
            return false;
        printf("created %s\n", path_shown(scaffold->arena, file->path));
    }
    return true;
}

// Names go into INI files, conditions and comma-separated lists.
static bool check_name(const char *what, const char *name, Error *error)
{
    bool good = isalnum((unsigned char)*name);
    for (const char *at = name; *at && good; at++)
        good = isalnum((unsigned char)*at) || strchr("._+-", *at);
    if (good)
        return true;
    return fail(error,
                "'%s' cannot be %s; start with a letter or digit, and go on with those "
                "and . _ + -",
                name, what);
}

static void mention_hidden(Scaffold *scaffold, const Definitions *existing, const char *name)
{
    for (size_t i = 0; i < existing->count; i++)
        if (equal(existing->items[i].name, name))
            text_format(&scaffold->advice, "In this tree it takes the place of %s.\n",
                        path_shown(scaffold->arena, existing->items[i].path));
}

static bool section_matches(const Scaffold *scaffold, const IniEntry *heading)
{
    Strings patterns = split_words(scaffold->arena, heading->argument);
    for (size_t i = 0; i < patterns.count; i++)
        if (fnmatch(patterns.items[i], value_of(scaffold, "triple"), 0) == 0)
            return true;
    return false;
}

// A triple is CPU-OS, CPU-VENDOR-OS or CPU-VENDOR-OS-ABI. The table knows of CPU-linux-ABI.
static bool describe_triple(Scaffold *scaffold, const char *triple)
{
    Arena *arena = scaffold->arena;
    Strings parts = split(arena, triple, "-");
    if (parts.count < 2)
        return fail(scaffold->error, "'%s' is not a triple; give one like riscv64-linux-gnu",
                    triple);
    const char *system = parts.items[parts.count > 2 ? 2 : 1];
    set_value(scaffold, "triple", triple);
    set_value(scaffold, "cpu", parts.items[0]);
    set_value(scaffold, "os", copy_bytes(arena, system, 1 + strcspn(system + 1, "0123456789.")));
    Ini table;
    if (!ini_read(arena, template_path(scaffold, "triples.ini"), &table, scaffold->error))
        return false;
    bool applies = false;
    for (EACH(const IniEntry, entry, table.entries, table.count)) {
        const char *value = entry->key ? fill_line(scaffold, entry->value) : NULL;
        if (!entry->key)
            applies = section_matches(scaffold, entry);
        else if (applies && value)
            set_value(scaffold, entry->key, value);
    }
    return true;
}

static const char *choose_triple(Scaffold *scaffold, const char *name)
{
    Strings parts = split(scaffold->arena, name, "-");
    if (scaffold->triple)
        return scaffold->triple;
    if (parts.count > 2 || ends_with(name, "-linux"))
        return name;
    const char *guess =
        format(scaffold->arena, "%s-linux-gnu", strings_join(scaffold->arena, &parts, "_"));
    text_format(&scaffold->advice, "With no --triple, the triple was taken to be %s.\n", guess);
    return guess;
}

// What the compiler says outranks the table's guess.
static bool ask_compiler(Scaffold *scaffold, CompilerFacts *facts)
{
    Arena *arena = scaffold->arena;
    const char *compiler = format(arena, "%s-gcc", value_of(scaffold, "triple"));
    if (!compiler_facts_find(arena, compiler, facts)) {
        if (equal(value_of(scaffold, "os"), "linux"))
            text_format(&scaffold->advice,
                        "%s is not installed, so the byte order and the like are guesses from the "
                        "triple.\n",
                        compiler);
        return false;
    }
    Strings guessed = split_words(arena, value_of(scaffold, "features")),
            features = {.arena = arena};
    for (size_t i = 0; i < guessed.count; i++)
        if (!equal(guessed.items[i], "big-endian") && !equal(guessed.items[i], "descriptors") &&
            !equal(guessed.items[i], "thumb"))
            strings_add(&features, guessed.items[i]);
    strings_add_all(&features, facts->features.items);
    set_value(scaffold, "features", strings_join(arena, &features, " "));
    return true;
}

static void add_register_data(Scaffold *scaffold, const char *name, const CompilerFacts *facts)
{
    Arena *arena = scaffold->arena;
    if (is_file(format(arena, "%s/platform/registers/%s.ini", scaffold->suite->installed,
                       value_of(scaffold, "cpu"))))
        return;
    if (facts) {
        set_value(scaffold, "bits", format(arena, "%d", facts->bits));
        set_value(scaffold, "byte-order",
                  strings_have(&facts->features, "big-endian") ? "big" : "little");
        set_value(scaffold, "elf-machine", format(arena, "%d", facts->elf_machine));
    }
    set_value(scaffold, "register-data", "registers.ini");
    add_file(scaffold, format(arena, "targets/%s/registers.ini", name), "target/registers.ini");
}

static bool plan_target(Scaffold *scaffold, const char *name)
{
    static const char *const kinds[] = {"emitter", "context", "stack", "memory"};
    Arena *arena = scaffold->arena;
    const char *triple = choose_triple(scaffold, name);
    if (equal(name, "all"))
        return fail(scaffold->error, "'all' stands for every target; choose another name");
    if (!check_name("a target's name", name, scaffold->error))
        return false;
    if (!check_name("a triple", triple, scaffold->error))
        return false;
    if (!describe_triple(scaffold, triple))
        return false;
    mention_hidden(scaffold, &scaffold->suite->targets, name);
    CompilerFacts facts;
    bool has_facts = ask_compiler(scaffold, &facts);
    add_file(scaffold, format(arena, "targets/%s/target.ini", name),
             format(arena, "target/%s", value_of(scaffold, "template")));
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (*value_of(scaffold, kinds[i]))
            continue;
        set_value(scaffold, kinds[i], format(arena, "%s.h", kinds[i]));
        add_file(scaffold, format(arena, "targets/%s/%s.h", name, kinds[i]),
                 format(arena, "target/%s.h", kinds[i]));
    }
    add_register_data(scaffold, name, has_facts ? &facts : NULL);
    text_format(&scaffold->advice, "next: bringup doctor %s\n", name);
    return true;
}

// A language with no template has an unknown comment syntax, so it gets a file of expected output.
static const char *add_case(Scaffold *scaffold, const char *name)
{
    Arena *arena = scaffold->arena;
    const char *extension = path_extension(name), *path = format(arena, "cases/%s", name);
    const char *template = format(arena, "case/case%s", extension);
    if (is_file(template_path(scaffold, template)))
        return add_file(scaffold, path, template);
    const char *shown = add_file(scaffold, path, "case/any");
    add_file(scaffold, format(arena, "%.*s.ok", (int)(strlen(path) - strlen(extension)), path),
             "case/any.ok");
    text_format(&scaffold->advice, "Make %s print what the .ok file beside it holds.\n", shown);
    return shown;
}

static void add_skeletons(Scaffold *scaffold, const char *name, const char *extension)
{
    Arena *arena = scaffold->arena;
    for (const char *const *file = WORDS("abi/language.ini", "abi/program.in",
                                         "codegen/language.ini", "codegen/program.in");
         *file; file++)
        add_file(scaffold, format(arena, "runtimes/%s/%s", name, *file),
                 format(arena, "runtime/%s", *file));
    for (const char *const *family = WORDS("invoke", "gc", "signal", "profiler"); *family; family++)
        add_file(scaffold, format(arena, "cases/%s/first-%s.%s", *family, name, extension),
                 format(arena, "runtime/cases/%s", *family));
}

static bool plan_runtime(Scaffold *scaffold, const char *name)
{
    Arena *arena = scaffold->arena;
    const char *extension = scaffold->extension ? scaffold->extension : name;
    if (*extension == '.')
        extension++;
    if (!check_name("a runtime's name", name, scaffold->error) ||
        !check_name("an extension", extension, scaffold->error))
        return false;
    if (strchr(extension, '.'))
        return fail(scaffold->error, "'%s' cannot be an extension; give one with --extension",
                    extension);
    set_value(scaffold, "extension", format(arena, ".%s", extension));
    mention_hidden(scaffold, &scaffold->suite->runtimes, name);
    const Definition *sharer =
        suite_runtime_of(scaffold->suite, format(arena, "case.%s", extension));
    if (sharer && !equal(sharer->name, name))
        text_format(&scaffold->advice,
                    "%s has the extension .%s too, and keeps its own cases. With -r, either runs "
                    "those of both.\n",
                    sharer->name, extension);
    const char *file =
        add_file(scaffold, format(arena, "runtimes/%s/runtime.ini", name), "runtime/runtime.ini");
    add_case(scaffold, format(arena, "boot/hello-%s.%s", name, extension));
    add_skeletons(scaffold, name, extension);
    text_format(&scaffold->advice, "next: check `binary` and `exec` in %s, then run\n", file);
    text_format(&scaffold->advice, "      bringup doctor host -r %s\n", name);
    return true;
}

static bool plan_case(Scaffold *scaffold, const char *name)
{
    if (starts_with(name, "cases/"))
        name += strlen("cases/");
    Strings parts = split(scaffold->arena, name, "/");
    if (parts.count < 2 || *name == '/' || ends_with(name, "/") || !*path_extension(name) ||
        strings_have(&parts, ".."))
        return fail(scaffold->error, "'%s' is not FAMILY/NAME.EXT, as gc/my-roots.c is", name);
    if (!ends_with(name, ".test") && !suite_runtime_of(scaffold->suite, name))
        return fail(scaffold->error,
                    "no runtime has the extension %s; add one with `bringup new runtime`",
                    path_extension(name));
    const char *file = shell_quote(scaffold->arena, add_case(scaffold, name));
    text_format(&scaffold->advice, "next: edit it, then run\n      bringup run %s\n", file);
    return true;
}

// It is named for the folder above too, since that of the tests is mostly t/ or test/.
static bool plan_suite(Scaffold *scaffold, const char *given)
{
    Arena *arena = scaffold->arena;
    const char *folder = is_folder(given) ? path_real(arena, given) : NULL;
    if (!folder || strchr(folder, '\n'))
        return fail(scaffold->error,
                    "%s: there is no such folder; give the one that holds the tests", given);
    const char *keys = survey_suite(scaffold->suite, folder, scaffold->error),
               *tree = own_tree(scaffold);
    if (!keys)
        return false;
    bool is_inside = equal(tree, folder) || path_below(tree, folder);
    const char *name =
        format(arena, "%s-%s", path_name(path_folder(arena, folder)), path_name(folder));
    const char *below =
        path_below(folder, tree) ? format(arena, "../../%s", path_below(folder, tree)) : folder;
    set_value(scaffold, "keys", keys);
    set_value(scaffold, "folder", is_inside ? "." : below);
    const char *file = add_file(scaffold,
                                is_inside ? path_join(arena, folder, TEST_SUITE_FILE)
                                          : format(arena, "suites/%s/" TEST_SUITE_FILE, name),
                                "suite/suite.ini");
    text_format(&scaffold->advice, "next: read %s, then run\n      bringup run %s -t host\n", file,
                shell_quote(arena, given));
    return true;
}

static bool plan_files(Scaffold *scaffold, const Strings *operands)
{
    Strings nouns = split_words(scaffold->arena, "target runtime case suite");
    if (operands->count != 2)
        return fail(scaffold->error,
                    "say what to make: `bringup new target NAME`, `bringup new "
                    "runtime NAME`, `bringup new case FAMILY/NAME.EXT` or `bringup new suite DIR`");
    const char *noun = operands->items[0], *name = operands->items[1];
    if (!strings_have(&nouns, noun))
        return fail(scaffold->error, "cannot make a '%s'; %s", noun,
                    suggest(scaffold->arena, noun, &nouns));
    if ((scaffold->triple && !equal(noun, "target")) ||
        (scaffold->extension && !equal(noun, "runtime")))
        return fail(scaffold->error, "--triple is only for a target, and --extension a runtime");
    set_value(scaffold, "name", name);
    if (equal(noun, "target"))
        return plan_target(scaffold, name);
    if (equal(noun, "runtime"))
        return plan_runtime(scaffold, name);
    if (equal(noun, "suite"))
        return plan_suite(scaffold, name);
    return plan_case(scaffold, name);
}

int command_new(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Scaffold scaffold = {arena, &invocation->suite, &invocation->error, .advice.arena = arena};
    const Option table[] = {
        {"--triple", 0, "TRIPLE", "the target's triple, if NAME is not it",
         .text = &scaffold.triple},
        {"--extension", 0, "EXT", "the extension of the runtime's programs, if NAME is not it",
         .text = &scaffold.extension},
        {0},
    };
    cli_start(invocation, table);
    if (!plan_files(&scaffold, &invocation->selection.paths) || !none_exists(&scaffold))
        return cli_fail(&invocation->error, EXIT_USAGE);
    if (!create_files(&scaffold))
        return cli_fail(&invocation->error, EXIT_TROUBLE);
    fputs(text_string(&scaffold.advice), stdout);
    return 0;
}
