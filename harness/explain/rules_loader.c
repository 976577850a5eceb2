// What the rules ask about the libraries that a program looked for.
#include "explain/rules.h"

#include "base/elf.h"
#include "base/path.h"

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
    long machine = cpu_number(scene->cpu, CPU_ELF_MACHINE);
    if (!local || !machine)
        return NULL;
    if (!read_header(local, &header))
        return NULL;
    size_t bits = header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
    bool big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    if (header.e_machine == machine && bits == 8 * scene->cpu->word &&
        big_endian == scene->cpu->big_endian)
        return abi_flaw(scene, &header);
    return format(scene->arena,
                  "a %zu-bit %s-endian file for ELF machine %d, and this target is "
                  "%zu-bit %s-endian, machine %ld",
                  bits, big_endian ? "big" : "little", header.e_machine, 8 * scene->cpu->word,
                  scene->cpu->big_endian ? "big" : "little", machine);
}

static void note_opened(Scene *scene, Library *library, const char *path)
{
    const char *local = evidence_local_path(scene->evidence, path);
    const char *flaw = library_flaw(scene, local);
    // Where a sysroot lacks a file, qemu offers this machine's own.
    bool leaked = scene->evidence->route->uses_sysroot && equal(local, path) &&
                  (starts_with(path, "/lib") || starts_with(path, "/usr/lib"));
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
    // No rule puts a fault or a hang down to a library.
    for (size_t i = scene->faulted || evidence->hung_after ? 0 : evidence->lookup_count; i--;) {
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
    ElfFile file;
    GElf_Shdr header;
    GElf_Dyn entry;
    bool needs = false;
    if (!local)
        return false;
    Elf_Scn *section = elf_file_open(local, &file, &(Error){0})
                           ? elf_section(&file, ".dynamic", NULL, &header)
                           : NULL;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    for (int i = 0; data && !needs && gelf_getdyn(data, i, &entry); i++) {
        const char *needed = entry.d_tag == DT_NEEDED
                                 ? elf_strptr(file.elf, header.sh_link, entry.d_un.d_val)
                                 : NULL;
        needs = needed && equal(path_name(needed), name);
    }
    elf_file_close(&file);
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

// Many programs try a library and do without it, so a failed look-up alone proves nothing.
bool library_matters(Scene *scene, const char *name)
{
    const Evidence *evidence = scene->evidence;
    const char *request = library_request(scene, name), *stem = stem_of(scene, name);
    bool named =
        strstr(scene->last_words, name) || (strlen(stem) > 3 && strstr(scene->last_words, stem));
    bool latest = scene->library_count && equal(scene->libraries->name, name);
    if (named || (latest && line_matching(scene, scene->last_words,
                                          "dlopen|\\bload|plug-?in|module|librar|profiler")))
        observe(scene, "it printed \"%s\"", first_line(scene->arena, scene->last_words));
    else if (request && !evidence->signal)
        observe(scene, "%s asks for %s", request, name);
    else if (!evidence->signal && !*skip_space(evidence->output) &&
             (latest || !evidence->argv.count))
        observe(scene, "the program went without %s%s", name,
                evidence->argv.count ? ", and printed nothing" : "");
    else
        return false;
    return true;
}
