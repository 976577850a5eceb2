#include "evidence/read_modules.h"

#include "base/elf.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, FILE_LIMIT = 4096, LIBRARY_LIMIT = 256, PATH_LIMIT = 1024 };

typedef struct {
    const char *path, *local;
    uint64_t bias, dynamic; // `dynamic` is the address of its PT_DYNAMIC, or 0
} Module;

typedef enum { BUILD_UNCHECKED, BUILD_SAME, BUILD_OTHER } Build;

// The names of the files that are another build than the core's, and of those that may be.
typedef struct {
    Strings other, unchecked;
} Doubts;

static uint64_t word_at(const Evidence *evidence, const Chunk *note, size_t index)
{
    size_t word = evidence->cpu.word;
    return index < note->size / word
               ? decode_word(note->bytes + index * word, word, evidence->cpu.big_endian)
               : 0;
}

static uint64_t auxiliary(const Evidence *evidence, const CoreClues *clues, uint64_t key)
{
    for (size_t i = 0; word_at(evidence, &clues->auxiliary, i) != AT_NULL; i += 2)
        if (word_at(evidence, &clues->auxiliary, i) == key)
            return word_at(evidence, &clues->auxiliary, i + 1);
    return 0;
}

static const char *string_at(const Evidence *evidence, uint64_t address)
{
    Text text = {.arena = evidence->arena};
    for (char next; text.size < PATH_LIMIT && evidence_read(evidence, address++, &next, 1) && next;)
        text_add_char(&text, next);
    return text_string(&text);
}

static const char *local_file(const Evidence *evidence, const char *path)
{
    const char *local = *path ? evidence_local_path(evidence, path) : NULL;
    return local && is_file(local) ? path_absolute(evidence->arena, local) : NULL;
}

static bool open_for_cpu(const Evidence *evidence, const char *path, ElfFile *file)
{
    if (!elf_file_open(path, file, &(Error){0}))
        return false;
    return file->header.e_machine == cpu_number(&evidence->cpu, CPU_ELF_MACHINE);
}

// Compares the file's notes, which hold its build id, with the core's copy of them. Call it before
// the module's regions are named, since the file would then answer for the core.
static Build compare_build(const Evidence *evidence, const Module *module)
{
    ElfFile file;
    GElf_Phdr segment;
    Build build = BUILD_UNCHECKED;
    bool usable = open_for_cpu(evidence, module->local, &file);
    bool has_id = usable && elf_section(&file, ".note.gnu.build-id", NULL, &(GElf_Shdr){0});
    for (int i = 0; usable && build != BUILD_OTHER && gelf_getphdr(file.elf, i, &segment); i++) {
        unsigned char dumped[PAGE];
        uint64_t address = module->bias + segment.p_vaddr;
        if (segment.p_type == PT_DYNAMIC && module->dynamic && module->dynamic != address)
            build = BUILD_OTHER;
        if (segment.p_type != PT_NOTE || segment.p_filesz > sizeof dumped ||
            !evidence_read(evidence, address, dumped, segment.p_filesz))
            continue;
        const Elf_Data *own =
            elf_getdata_rawchunk(file.elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE);
        if (!own || memcmp(own->d_buf, dumped, own->d_size) != 0)
            build = BUILD_OTHER;
        else if (has_id)
            build = BUILD_SAME;
    }
    elf_file_close(&file);
    return build;
}

static bool may_be_used(const Evidence *evidence, const Module *module, Doubts *doubts)
{
    Build build = compare_build(evidence, module);
    if (build != BUILD_SAME)
        strings_add_once(build == BUILD_OTHER ? &doubts->other : &doubts->unchecked, module->local);
    return build != BUILD_OTHER;
}

// A core with no auxiliary vector says only that the program's data is where the file wants it.
static bool is_fixed_program(const Evidence *evidence, Module *module)
{
    ElfFile file;
    GElf_Phdr segment;
    bool same = open_for_cpu(evidence, module->local, &file) && file.header.e_type == ET_EXEC;
    module->bias = module->dynamic = 0;
    for (int i = 0; same && gelf_getphdr(file.elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_W) {
            const Region *data = evidence_region(evidence, segment.p_vaddr);
            same = data && data->start == segment.p_vaddr / PAGE * PAGE;
        }
        if (segment.p_type == PT_DYNAMIC)
            module->dynamic = segment.p_vaddr;
    }
    elf_file_close(&file);
    return same;
}

// Where the kernel put the headers and the entry point tells whether this is the file that ran.
static bool is_program(const Evidence *evidence, const CoreClues *clues, Module *module)
{
    ElfFile file;
    GElf_Phdr segment;
    if (!clues->auxiliary.size)
        return is_fixed_program(evidence, module) && compare_build(evidence, module) != BUILD_OTHER;
    bool same = open_for_cpu(evidence, module->local, &file), placed = false;
    module->dynamic = 0;
    for (int i = 0; same && gelf_getphdr(file.elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && !placed)
            module->bias = auxiliary(evidence, clues, AT_PHDR) - file.header.e_phoff -
                           (segment.p_vaddr - segment.p_offset);
        placed = placed || segment.p_type == PT_LOAD;
        if (segment.p_type == PT_DYNAMIC)
            module->dynamic = segment.p_vaddr;
    }
    module->dynamic += module->dynamic ? module->bias : 0;
    // qemu gives the code's address where the file's entry point is a descriptor.
    same = same && placed && module->bias % PAGE == 0 &&
           file.header.e_phnum == auxiliary(evidence, clues, AT_PHNUM) &&
           (file.header.e_entry + module->bias == auxiliary(evidence, clues, AT_ENTRY) ||
            evidence_has_feature(evidence, "descriptors"));
    elf_file_close(&file);
    return same && compare_build(evidence, module) != BUILD_OTHER;
}

static bool find_program(const Evidence *evidence, const CoreClues *clues, const char *folder,
                         Strings *names, Module *module)
{
    strings_add(names, string_at(evidence, auxiliary(evidence, clues, AT_EXECFN)));
    strings_add_all(names, clues->names.items);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const char *places[] = {name, path_join(evidence->arena, folder, name),
                                path_join(evidence->arena, folder, path_name(name))};
        for (size_t j = 0; j < COUNT(places); j++) {
            module->path = module->local = local_file(evidence, places[j]);
            // A core that was copied from a host may have had its program copied beside it.
            if (!module->local && j && is_file(places[j]))
                module->path = module->local = path_absolute(evidence->arena, places[j]);
            if (!module->local)
                continue;
            if (is_program(evidence, clues, module))
                return true;
        }
    }
    *module = (Module){0};
    return false;
}

// The core's own regions have the true protections, so `mapped` is added only where there is none.
static void name_regions(Evidence *evidence, Region mapped)
{
    bool known = false;
    for (size_t i = 0; i < evidence->region_count; i++) {
        Region *region = &evidence->map[i];
        if (region->start >= mapped.end || region->end <= mapped.start)
            continue;
        known = true;
        if (region->start < mapped.start)
            continue;
        region->path = mapped.path;
        region->local = mapped.local;
        region->offset = mapped.offset + (region->start - mapped.start);
    }
    if (!known && mapped.start < mapped.end)
        *APPEND(evidence->arena, evidence->map, evidence->region_count) = mapped;
}

static void add_module(Evidence *evidence, const Module *module)
{
    ElfFile file;
    GElf_Phdr segment;
    bool usable = open_for_cpu(evidence, module->local, &file);
    for (int i = 0; usable && gelf_getphdr(file.elf, i, &segment); i++) {
        uint64_t start = module->bias + segment.p_vaddr, slack = start % PAGE;
        if (segment.p_type == PT_LOAD)
            name_regions(evidence,
                         (Region){start - slack, start + segment.p_filesz, segment.p_offset - slack,
                                  true, segment.p_flags & PF_W, segment.p_flags & PF_X,
                                  module->path, module->local, false});
    }
    elf_file_close(&file);
}

static void follow_link_map(Evidence *evidence, uint64_t dynamic, Doubts *doubts)
{
    uint64_t word = evidence->cpu.word, tag, debug = 0, link = 0, name;
    for (; evidence_word(evidence, dynamic, &tag) && tag != DT_NULL; dynamic += 2 * word)
        if (tag == DT_DEBUG)
            evidence_word(evidence, dynamic + word, &debug);
    evidence_word(evidence, debug + word, &link);
    for (int i = 0; debug && link && i < LIBRARY_LIMIT; i++) {
        Module module = {0};
        if (!evidence_word(evidence, link, &module.bias))
            return;
        if (!evidence_word(evidence, link + word, &name))
            return;
        evidence_word(evidence, link + 2 * word, &module.dynamic);
        if (!evidence_word(evidence, link + 3 * word, &link))
            return;
        module.path = module.local = local_file(evidence, string_at(evidence, name));
        if (module.local && may_be_used(evidence, &module, doubts))
            add_module(evidence, &module);
    }
}

// gdb leaves unchanged files out of a core, protections and all. With no file to ask, it may be code.
static bool may_be_code(const Region *region)
{
    ElfFile file;
    GElf_Phdr segment;
    if (!region->local)
        return true;
    bool code = false, readable = elf_file_open(region->local, &file, &(Error){0});
    for (int i = 0; readable && gelf_getphdr(file.elf, i, &segment); i++)
        code = code || (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
                        region->offset < segment.p_offset + segment.p_filesz &&
                        region->offset + (region->end - region->start) > segment.p_offset);
    elf_file_close(&file);
    return code;
}

// A count and a page size; a start, an end and a page number for each; and then the paths.
static size_t list_files(const Evidence *evidence, const Chunk *note, Region **files)
{
    uint64_t count = word_at(evidence, note, 0), page = word_at(evidence, note, 1);
    size_t listed = 0, at = (2 + 3 * count) * evidence->cpu.word;
    for (size_t i = 0; count <= note->size && i < count && i < FILE_LIMIT && at < note->size; i++) {
        const char *name = (const char *)note->bytes + at;
        size_t length = strnlen(name, note->size - at);
        *APPEND(evidence->arena, *files, listed) =
            (Region){.start = word_at(evidence, note, 2 + 3 * i),
                     .end = word_at(evidence, note, 3 + 3 * i),
                     .offset = word_at(evidence, note, 4 + 3 * i) * page,
                     .readable = true,
                     .path = copy_bytes(evidence->arena, name, length)};
        at += length + 1;
    }
    return listed;
}

// The file of that mapping on this machine; NULL if it is not here, or is another build.
static const char *same_file(const Evidence *evidence, const Region *first, Doubts *doubts)
{
    ElfFile file;
    GElf_Phdr segment = {0};
    Module module = {first->path, .local = local_file(evidence, first->path)};
    if (!module.local)
        return NULL;
    bool is_elf = elf_file_open(module.local, &file, &(Error){0});
    for (int i = 0; is_elf && segment.p_type != PT_LOAD && gelf_getphdr(file.elf, i, &segment);)
        i++;
    elf_file_close(&file);
    module.bias = first->start - first->offset - (segment.p_vaddr - segment.p_offset);
    return !is_elf || may_be_used(evidence, &module, doubts) ? module.local : NULL;
}

static void remark_on(Evidence *evidence, const Strings *files, const char *what)
{
    if (files->count)
        strings_add(&evidence->remarks, format(evidence->arena, "%s: %s", what,
                                               strings_join(evidence->arena, files, ", ")));
}

static int by_start(const void *a, const void *b)
{
    uint64_t first = ((const Region *)a)->start, second = ((const Region *)b)->start;
    return (first > second) - (first < second);
}

bool modules_read(Evidence *evidence, const CoreClues *clues, const char *folder,
                  const char *program, Error *error)
{
    Strings names = {.arena = evidence->arena};
    Region *files = NULL;
    size_t count = list_files(evidence, &clues->files, &files);
    uint64_t headers = auxiliary(evidence, clues, AT_PHDR);
    const char *own = NULL;
    for (size_t i = 0; i < count; i++)
        if (headers >= files[i].start && headers < files[i].end)
            strings_add(&names, own = files[i].path);
    Module module = {0};
    if (program && (headers || !count)) {
        module.path = module.local = path_absolute(evidence->arena, program);
        if (!is_program(evidence, clues, &module))
            return fail(error, "%s is not the program that dumped this core; give that very build",
                        program);
    } else if (!find_program(evidence, clues, folder, &names, &module)) {
        strings_add(&evidence->remarks, "the program that dumped it was not found here; give it "
                                        "with --program, and its frames get names");
    }
    if (module.path || own)
        strings_add(&evidence->argv, module.path ? module.path : own);
    Doubts doubts = {.other.arena = evidence->arena, .unchecked.arena = evidence->arena};
    if (module.local)
        may_be_used(evidence, &module, &doubts);
    for (size_t i = 0, first; i < count; i++) {
        for (first = 0; !equal(files[first].path, files[i].path);)
            first++;
        if (equal(files[i].path, own))
            files[i].local = module.local;
        else
            files[i].local =
                first < i ? files[first].local : same_file(evidence, &files[i], &doubts);
        files[i].executable = may_be_code(&files[i]);
        name_regions(evidence, files[i]);
    }
    if (!count && module.local) {
        add_module(evidence, &module);
        follow_link_map(evidence, module.dynamic, &doubts);
    }
    remark_on(evidence, &doubts.other,
              "these files are other builds than the core's, so their names and code are not used");
    remark_on(evidence, &doubts.unchecked,
              "no build id shows that these files are the core's, so names and code from them may "
              "be wrong");
    if (evidence->region_count)
        qsort(evidence->map, evidence->region_count, sizeof *evidence->map, by_start);
    evidence->page_size = auxiliary(evidence, clues, AT_PAGESZ);
    return true;
}
