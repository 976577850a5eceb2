#include "cache/build.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

enum { TEXT_LIMIT = 16 << 20 };

// These write other files, or read ones that the compiler does not list.
static bool is_beyond_the_cache(const char *word)
{
    const char *const *starts = WORDS(
        "-M", "-E", "-B", "-X", "-v", "-#", "@", "-Wp,", "-Wa,", "-save-temps", "--coverage",
        "-ftest-coverage", "-fprofile", "-fauto-profile", "-fdump", "-fplugin", "-fpass-plugin",
        "-fstack-usage", "-fopt-info", "-fsave", "-ftime", "-flto", "-gsplit-dwarf", "-specs",
        "--specs", "-mllvm", "-march=native", "-fsyntax-only", "-x");
    return starts_with_any(word, starts) || equal(word, "-") || strchr(word, '\n') ||
           (starts_with(word, "-Wl,") && strstr(word, "Map"));
}

static bool is_repeatable(Arena *arena, const char *source)
{
    const char *text = file_read(arena, source, TEXT_LIMIT, NULL, &(Error){0});
    return text && !strstr(text, ".incbin") && !strstr(text, ".include") &&
           !strstr(text, "__TIME") && !strstr(text, "__DATE__") && !strstr(text, "__has_include");
}

static void add_library_candidates(Arena *arena, const Strings *words, Build *build)
{
    for (size_t i = 0; i < words->count; i++)
        for (size_t j = 0; starts_with(words->items[i], "-l") && j < build->store.search.count * 2;
             j++)
            strings_add(&build->named,
                        format(arena, "%s/lib%s.%s", build->store.search.items[j / 2],
                               words->items[i][2] ? words->items[i] + 2 : words->items[i + 1],
                               j % 2 ? "a" : "so"));
}

bool build_read(Arena *arena, const Strings *words, size_t compiler_words, Build *build)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *next = i + 1 < words->count ? words->items[i + 1] : "";
        if (is_beyond_the_cache(word) || (equal(word, "-l") && !*next))
            return false;
        if (equal(word, "-o")) {
            // Its folder differs from run to run, and is not recorded in it.
            build->output = words->items[++i];
            word = path_name(next);
        } else if (starts_with(word, "-I") || starts_with(word, "-L") || equal(word, "-isystem") ||
                   equal(word, "-iquote")) {
            strings_add(&build->store.search, word[1] != 'i' && word[2] ? word + 2 : next);
        } else if (*word != '-' && i >= compiler_words && is_file(word)) {
            strings_add(&build->named, word);
            if (!strstr(" .o .a .so .h", *path_extension(word) ? path_extension(word) : ".o"))
                strings_add(&build->sources, word);
        }
        build->store.key = hash_text(build->store.key, word);
    }
    build->links = !strings_have(words, "-c") && !strings_have(words, "-S");
    add_library_candidates(arena, words, build);
    if (build->sources.count)
        strings_add(&build->store.search, path_folder(arena, build->sources.items[0]));
    for (size_t i = 0; i < build->named.count; i++)
        build->store.key = store_hash_input(build->store.key, build->named.items[i]);
    return build->output && !equal(build->output, "-") && !starts_with(build->output, "/dev/") &&
           build->sources.count <= 1 &&
           (!build->sources.count || (ends_with(build->sources.items[0], ".c") &&
                                      is_repeatable(arena, build->sources.items[0])));
}

// A compiler's list is a rule for make, with its spaces escaped.
bool build_list_headers(Arena *arena, const char *list, Strings *inputs)
{
    const char *text = file_read(arena, list, TEXT_LIMIT, NULL, &(Error){0});
    const char *at = text ? strstr(text, ": ") : NULL;
    unlink(list);
    if (!at)
        return false;
    Text word = {.arena = arena};
    for (at += strlen(": "); *at; at++) {
        bool escaped = (*at == '\\' && at[1] && strchr(" #\n", at[1])) || starts_with(at, "$$");
        at += escaped;
        if (*at != '\n' && (escaped || *at != ' ')) {
            text_add_char(&word, *at);
        } else if (word.size) {
            strings_add(inputs, word.bytes);
            word = (Text){.arena = arena};
        }
    }
    return true;
}

// A linker's has each name on a line of its own, as "NAME:". The compiler's own objects are gone.
bool build_list_libraries(Arena *arena, const char *list, Strings *inputs)
{
    char *cursor = file_read(arena, list, TEXT_LIMIT, NULL, &(Error){0});
    unlink(list);
    for (char *line; cursor && (line = next_line(&cursor));)
        if (ends_with(line, ":")) {
            line[strlen(line) - 1] = '\0';
            if (is_file(line))
                strings_add_once(inputs, line);
        }
    return cursor != NULL;
}
