// Libraries that are found, and symbols that are not.
#include "explain/rules.h"

#include "base/elf.h"
#include "base/path.h"
#include "base/suggest.h"

#include <string.h>

static bool exports(const ElfSymbols *symbols, const char *name)
{
    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->items[i].exported && equal(symbols->items[i].name, name))
            return true;
    return false;
}

static bool withholds(const ElfSymbols *symbols, const char *name)
{
    const ElfSymbol *symbol = elf_find_symbol(symbols, name);
    return symbol && symbol->defined && !exports(symbols, name);
}

// GNU ld gives each version that a library defines an empty symbol of that name.
static void observe_versions(Scene *scene, const char *path)
{
    ElfSymbols symbols =
        elf_symbols_at(scene->arena, path ? evidence_local_path(scene->evidence, path) : NULL);
    Strings versions = {.arena = scene->arena};
    for (size_t i = 0; i < symbols.count; i++)
        if (symbols.items[i].exported && !symbols.items[i].value && !symbols.items[i].size)
            strings_add_once(&versions, symbols.items[i].name);
    strings_sort(&versions);
    if (versions.count)
        observe(scene, "%s has %s", path_name(path), strings_join(scene->arena, &versions, ", "));
}

// Where the dynamic linker searched, or would have gone on to.
static Strings search_folders(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const char *variable = settings_get(scene->arena, evidence->settings, KEY_LIBRARY_PATH);
    const char *start = format(scene->arena, "%s=", *variable ? variable : "LD_LIBRARY_PATH");
    Strings folders = {.arena = scene->arena};
    for (size_t i = 0; i < evidence->environment.count; i++)
        if (starts_with(evidence->environment.items[i], start))
            folders = split(scene->arena, evidence->environment.items[i] + strlen(start), ":");
    for (EACH(const Library, library, scene->libraries, scene->library_count))
        for (size_t i = 0; i < library->folders.count; i++)
            strings_add_once(&folders, library->folders.items[i]);
    return folders;
}

static bool file_exports(Scene *scene, const char *local, const char *name)
{
    ElfSymbols symbols = elf_symbols_at(scene->arena, local);
    return exports(&symbols, name);
}

// A library that lacks the symbol or version was loaded, and hid one of the same name that has it.
static bool blame_wrong_copy(Scene *scene, const char *name)
{
    Strings folders = search_folders(scene);
    for (EACH(const Library, library, scene->libraries, scene->library_count)) {
        if (!library->local || file_exports(scene, library->local, name))
            continue;
        for (size_t i = 0; i < folders.count; i++) {
            const char *path = path_join(scene->arena, folders.items[i], library->name);
            const char *local = evidence_local_path(scene->evidence, path);
            if (equal(path, library->path) || library_flaw(scene, local) ||
                !file_exports(scene, local, name))
                continue;
            observe(scene, "%s was loaded, and lacks %s; %s has it", library->path, name, path);
            return blame(scene, CAUSE_LIBRARY_WRONG_COPY,
                         format(scene->arena, "another copy of the library was found first: %s",
                                library->path),
                         "put %s before %s in the library path, or remove that copy",
                         folders.items[i], path_folder(scene->arena, library->path));
        }
    }
    return false;
}

bool symbol_version_missing(Scene *scene)
{
    const char *words =
        loader_complaint(scene, "version [`'][^']+' not found|symbol:? [^ ]+ version [^ ]+");
    const char *version = capture(scene, words, "version [`']([^']+)' not found");
    if (!version)
        version = capture(scene, words, "symbol:? [^ ]+ version ([^ ]+)");
    if (!version)
        return false;
    if (starts_with(words, "dlvsym"))
        return blame(
            scene, CAUSE_SYMBOL_VERSION_MISSING,
            "dlvsym asked for a version that this target's library does not have",
            "a symbol's versions differ from CPU to CPU: fall back on dlsym where %s is not there",
            version);
    if (blame_wrong_copy(scene, version))
        return true;
    observe_versions(scene, capture(scene, words, "([^ :][^:]*): version [`']"));
    return blame(scene, CAUSE_SYMBOL_VERSION_MISSING,
                 "it was linked against a newer library than the one that it runs with",
                 "install a library that defines %s, or link again against the target's own",
                 version);
}

bool probe_lost(Scene *scene)
{
    const char *built = scene->evidence->build_output;
    const char *name = capture(scene, built ? built : scene->last_words,
                               "undefined [a-z ]+:? [`']?([a-z0-9]+_[a-z0-9_]+_semaphore)\\b");
    // Any variable may have such a name. A probe's is also in a note.
    bool in_note = built && line_matching(scene, built, "stapsdt");
    for (size_t i = 0; name && i < scene->library_count && !in_note; i++) {
        ElfSymbols symbols = elf_symbols_at(scene->arena, scene->libraries[i].local);
        in_note = elf_find_symbol(&symbols, name) && elf_find_symbol(&symbols, "_.stapsdt.base");
    }
    if (!name || !in_note)
        return false;
    observe(scene, "%s, the semaphore of a USDT probe, is undefined", name);
    return blame(scene, CAUSE_PROBE_LOST,
                 "the object that `dtrace -G` makes was left out of the link",
                 "add it to the link of the file that has the probes; `bringup probes FILE "
                 "--provider FILE.d` checks the result");
}

bool atomics_undefined(Scene *scene)
{
    static const char pattern[] = "(undefined|unresolved).*\\b__(atomic|sync)_[a-z0-9_]+|__(atomic|"
                                  "sync)_[a-z0-9_]+: symbol not found";
    const char *line = line_matching(scene, scene->evidence->build_output, pattern);
    if (line)
        observe(scene, "the build said \"%s\"", line);
    else
        line = loader_complaint(scene, pattern);
    if (!line)
        return false;
    bool is_sync = !strstr(line, "__atomic_");
    // The compiler adds the size to the name of a built-in; a misspelt one has none.
    if (!line_matching(scene, line,
                       "__(atomic|sync)_[a-z_]+_(1|2|4|8|16)\\b|__atomic_(load|store|exchange|"
                       "compare_exchange|is_lock_free)\\b"))
        return false;
    return blame(scene, CAUSE_ATOMICS_UNSUPPORTED,
                 "this CPU has no instruction for an atomic operation of that size",
                 "%slink with -latomic, or build for a CPU that has one (-march=i586, -mcx16), or "
                 "use a lock",
                 is_sync ? "use the __atomic built-ins in place of __sync, and " : "");
}

static bool blame_export(Scene *scene, const char *local, const char *name)
{
    const char *flags = settings_get(scene->arena, scene->evidence->settings, KEY_EXPORT);
    observe(scene, "%s defines %s, and does not export it", path_name(local), name);
    if (local == scene->program)
        return blame(scene, CAUSE_SYMBOL_NOT_EXPORTED, "the program does not export a symbol",
                     "link %s with %s, and give %s default visibility", path_name(local),
                     *flags ? flags : "-rdynamic", name);
    return blame(
        scene, CAUSE_SYMBOL_NOT_EXPORTED, "the library does not export a symbol",
        "make %s non-static, with __attribute__((visibility(\"default\"))), and list it in "
        "any version script",
        name);
}

static const char *missing_symbol(Scene *scene)
{
    static const char *const patterns[] = {
        "undefined symbol:? \"?([a-z0-9_.$]+)", "Undefined PLT symbol \"([a-z0-9_.$]+)",
        "symbol not found: ([a-z0-9_.$]+)", "([a-z0-9_.$]+): symbol not found",
        "EntryPointNotFoundException: ([a-z0-9_.$]+)"};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        const char *line = loader_complaint(scene, patterns[i]);
        if (line)
            return strstr(line, ", version ") ? NULL : capture(scene, line, patterns[i]);
    }
    return NULL;
}

static const char *advice_on(Scene *scene, const char *name, const Strings *exported)
{
    Arena *arena = scene->arena;
    const char *mangled = format(arena, "_Z%zu%s", strlen(name), name), *near;
    for (size_t i = 0; i < exported->count; i++)
        if (starts_with(exported->items[i], mangled))
            return format(arena, "declare it extern \"C\": it is exported as %s",
                          exported->items[i]);
    if (strings_have(exported, name))
        return "link against the library that has it, or open that one with RTLD_GLOBAL";
    if ((near = nearest(name, exported)))
        return format(arena, "check the name: %s is exported", near);
    return format(arena,
                  "define and export %s, or link against the library that has it; a program "
                  "exports its own with %s",
                  name, settings_get(arena, scene->evidence->settings, KEY_EXPORT));
}

bool symbol_not_found(Scene *scene)
{
    const char *name = missing_symbol(scene);
    Strings exported = {.arena = scene->arena};
    if (!name || starts_with_any(name, WORDS("__atomic_", "__sync_")))
        return false;
    if (blame_wrong_copy(scene, name))
        return true;
    for (size_t i = 0; i <= scene->library_count; i++) {
        const char *local = i < scene->library_count ? scene->libraries[i].local : scene->program;
        ElfSymbols symbols = elf_symbols_at(scene->arena, local);
        if (withholds(&symbols, name))
            return blame_export(scene, local, name);
        for (size_t j = 0; j < symbols.count; j++)
            if (symbols.items[j].exported)
                strings_add(&exported, symbols.items[j].name);
    }
    return blame(scene, CAUSE_SYMBOL_NOT_EXPORTED,
                 "nothing in reach exports a symbol that is needed", "%s",
                 advice_on(scene, name, &exported));
}

// The same for a program that keeps dlerror() to itself: a module that it was told to load hides
// its entry point, or imports what the program hides.
bool symbol_withheld(Scene *scene)
{
    for (size_t i = 0; i < scene->library_count && scene->program; i++) {
        const Library *library = &scene->libraries[i];
        if (!library->local || (i && !library_request(scene, library->name)) ||
            file_needs(scene->program, library->name))
            continue;
        ElfSymbols symbols = elf_symbols_at(scene->arena, library->local),
                   own = elf_symbols_at(scene->arena, scene->program);
        const char *tail = capture(scene, library->name, "[-_]([a-z0-9]+)\\.so");
        const char *entry = tail ? format(scene->arena, "_init_%s", tail) : NULL;
        for (size_t j = 0; j < symbols.count; j++) {
            const ElfSymbol *symbol = &symbols.items[j];
            bool imported = !symbol->defined && *symbol->name && *symbol->name != '_' &&
                            withholds(&own, symbol->name);
            bool hidden = entry && symbol->function && ends_with(symbol->name, entry) &&
                          withholds(&symbols, symbol->name);
            if (!imported && !hidden)
                continue;
            if (library_matters(scene, library->name, true))
                return blame_export(scene, imported ? scene->program : library->local,
                                    symbol->name);
        }
    }
    return false;
}
