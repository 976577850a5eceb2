// What the rules ask about the libraries that a program looked for.
#include "explain/rules.h"

#include "base/elf.h"
#include "base/path.h"
#include "base/system.h"
#include "evidence/foreign.h"

#include <string.h>

enum { LIBRARY_LIMIT = 500 };

static bool read_header(const char *path, GElf_Ehdr *header)
{
    ElfFile file;
    bool opened = elf_file_open(path, &file, &(Error){0});
    *header = file.header;
    elf_file_close(&file);
    return opened && header->e_machine;
}

static const char *abi_flaw(Scene *scene, const GElf_Ehdr *header)
{
    GElf_Ehdr program;
    unsigned long mask = (unsigned long)cpu_number(scene->cpu, CPU_ELF_ABI_MASK);
    unsigned long own = (unsigned long)cpu_number(scene->cpu, CPU_ELF_FLAGS);
    if (!mask)
        return NULL;
    if (scene->program) {
        if (read_header(scene->program, &program))
            own = program.e_flags;
    }
    if (!(own & mask) || !(header->e_flags & mask) || !((own ^ header->e_flags) & mask))
        return NULL;
    return format(scene->arena,
                  "built for another %s: its ELF flags are 0x%x, and the program's 0x%lx",
                  cpu_get(scene->cpu, CPU_ELF_ABI_NAME), header->e_flags, own);
}

const char *library_flaw(Scene *scene, const char *local)
{
    GElf_Ehdr header;
    const char *flaw = foreign_file(scene->evidence, local);
    if (flaw || !local || !read_header(local, &header))
        return flaw;
    return abi_flaw(scene, &header);
}

static void note_opened(Scene *scene, Library *library, const char *path)
{
    const char *local = evidence_local_path(scene->evidence, path);
    const char *flaw = library_flaw(scene, local);
    // Where a sysroot lacks a file, qemu offers this machine's own.
    bool leaked =
        scene->evidence->route->uses_sysroot && equal(local, path) && system_provides(path);
    if (!flaw && !library->path) {
        library->path = path;
        library->local = local;
    } else if (flaw && !leaked) {
        library->misfit = path;
        library->flaw = flaw;
    }
}

void find_libraries(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    // No rule puts a hang down to a library, nor any fault but the use of what dlsym did not find.
    if (evidence->hung_after ||
        (scene->faulted && !(unprinted_error(scene) && is_null_fault(scene))))
        return;
    for (size_t i = evidence->lookup_count; i--;) {
        const char *path = evidence->lookups[i].path, *name = path_name(path);
        if (!(ends_with(name, ".so") || strstr(name, ".so.")) || starts_with(name, "ld.so."))
            continue;
        size_t at = 0;
        while (at < scene->library_count && !equal(scene->libraries[at].name, name))
            at++;
        if (at == LIBRARY_LIMIT)
            continue;
        if (at == scene->library_count)
            *APPEND(scene->arena, scene->libraries, scene->library_count) =
                (Library){name, .folders.arena = scene->arena};
        strings_add_once(&scene->libraries[at].folders, path_folder(scene->arena, path));
        if (!evidence->lookups[i].failed)
            note_opened(scene, &scene->libraries[at], path);
    }
}

bool file_needs(const char *local, const char *name)
{
    Arena scratch = {0};
    ElfFile file;
    Strings needed = {0};
    bool needs = false;
    if (!local)
        return false;
    if (elf_file_open(local, &file, &(Error){0}))
        needed = elf_needed(&scratch, &file);
    elf_file_close(&file);
    for (size_t i = 0; i < needed.count && !needs; i++)
        needs = equal(path_name(needed.items[i]), name);
    arena_free(&scratch);
    return needs;
}

// "mono-profiler-log" for libmono-profiler-log.so.0.
static const char *stem_of(Scene *scene, const char *name)
{
    name += starts_with(name, "lib") ? strlen("lib") : 0;
    const char *suffix = strstr(name, ".so");
    return suffix ? copy_bytes(scene->arena, name, (size_t)(suffix - name)) : name;
}

static bool asks_for(Scene *scene, const char *request, const char *name)
{
    const char *stem = stem_of(scene, name);
    Strings words = split(scene->arena, request, "=:, ");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        // A runtime also looks for compiled code beside its input: hello.exe.so for hello.exe.
        if (equal(path_name(word), name) ||
            (!strchr(word, '.') &&
             (equal(word, stem) || ends_with(stem, format(scene->arena, "-%s", word)) ||
              ends_with(stem, format(scene->arena, "_%s", word)))))
            return true;
    }
    return false;
}

const char *library_request(Scene *scene, const char *name)
{
    const Strings *argv = &scene->evidence->argv, *environment = &scene->evidence->environment;
    for (size_t i = 1; i < argv->count; i++)
        if (asks_for(scene, argv->items[i], name))
            return argv->items[i];
    for (size_t i = 0; i < environment->count; i++)
        if (asks_for(scene, environment->items[i], name))
            return environment->items[i];
    return NULL;
}

bool is_null_fault(Scene *scene)
{
    uint64_t address = scene->pc;
    if (!scene->bad_access || (!scene->astray && !data_address(scene, &address)))
        return false;
    return address < NULL_PAGE;
}

static bool complains_of_loading(Scene *scene)
{
    return line_matching(
        scene, scene->last_words,
        "dlopen|\\bload|plug-?in|module|librar|profiler|\\b(agent|extension|back-?end|driver)\\b");
}

static bool is_silent(const Scene *scene)
{
    return !scene->evidence->signal && !*skip_space(scene->evidence->output);
}

static const char check_the_result[] =
    "print dlerror() where the program loads it, and see whether it can do without";

// Many programs try a library and do without it, so a failed look-up alone proves nothing.
bool library_matters(Scene *scene, const char *name, bool broken)
{
    const Evidence *evidence = scene->evidence;
    const char *request = library_request(scene, name), *stem = stem_of(scene, name);
    bool named =
        strstr(scene->last_words, name) || (strlen(stem) > 3 && strstr(scene->last_words, stem));
    bool latest = scene->library_count && equal(scene->libraries->name, name);
    if (scene->faulted) {
        observe(scene, "the program went without %s, and then used a null pointer", name);
        doubt(scene, check_the_result);
    } else if (named || (latest && complains_of_loading(scene))) {
        observe(scene, "it printed \"%s\"", first_line(scene->arena, scene->last_words));
    } else if (request && !evidence->signal) {
        observe(scene, "%s asks for %s", request, name);
    } else if (is_silent(scene) && (latest || broken || !evidence->argv.count)) {
        observe(scene, "the program went without %s%s", name,
                evidence->argv.count ? ", and printed nothing" : "");
        // Whoever pastes a trace with no command in it has cut out the part that matters.
        if (!broken && evidence->argv.count)
            doubt(scene, check_the_result);
    } else if (evidence_passes_elsewhere(evidence) && (latest || broken)) {
        observe(scene, "the program went without %s, and it passes on another target", name);
        if (!broken || !latest)
            doubt(scene, check_the_result);
    } else {
        return false;
    }
    return true;
}

// The witness puts the call's name before each error.
const char *unprinted_error(const Scene *scene)
{
    const Strings *errors = &scene->evidence->loader_errors;
    const char *last = errors->count ? errors->items[errors->count - 1] : NULL;
    const char *words = last ? strstr(last, ": ") : NULL;
    return words && !strstr(scene->evidence->output, words + strlen(": ")) ? last : NULL;
}

const char *loader_complaint(Scene *scene, const char *pattern)
{
    const char *line = line_matching(scene, scene->faulted ? NULL : scene->last_words, pattern);
    if (line) {
        observe(scene, "it printed \"%s\"", line);
        return line;
    }
    line = line_matching(scene, unprinted_error(scene), pattern);
    if (!line || scene->evidence->hung_after || (scene->faulted && !is_null_fault(scene)))
        return NULL;
    // Programs ask for symbols that they can do without far more often than for broken libraries.
    bool is_probe = !starts_with(line, "dlopen");
    bool is_weak = scene->faulted ? !scene->astray : is_probe && !complains_of_loading(scene);
    if (is_weak)
        doubt(scene, check_the_result);
    else if (scene->faulted || (!is_silent(scene) && !complains_of_loading(scene)))
        doubt_unless_port(scene, check_the_result);
    observe(scene, "the program did not print this error of %s", line);
    return line;
}
