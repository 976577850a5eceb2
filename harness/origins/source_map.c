#include "origins/source_map.h"

#include "base/json.h"
#include "base/path.h"
#include "evidence/debug_file.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    SourceMap *map;
    Strings paths;
    json_t *places; // of each path, as the units spell it and as it really is
    // Of the unit that is being read.
    const char *folder;
    Dwarf_Files *files;
    size_t first_scope;
    Scopes dropped;
    bool is_in_dropped;
} Reader;

static const char *path_at(const Reader *reader, const char *spelling)
{
    const json_t *place = json_object_get(reader->places, spelling);
    return place ? reader->paths.items[json_integer_value(place)] : NULL;
}

static const char *shared_path(Reader *reader, const char *name)
{
    if (!name)
        return NULL;
    Arena scratch = {0};
    // libdw has joined some names already, which shows only where the folder is a relative one.
    const char *spelling = *reader->folder != '/' && starts_with(name, reader->folder)
                               ? name
                               : path_join(&scratch, reader->folder, name);
    if (!path_at(reader, spelling)) {
        const char *real = text_or(path_real(&scratch, spelling), spelling);
        if (!path_at(reader, real)) {
            json_object_set_new_nocheck(reader->places, real,
                                        json_integer((json_int_t)reader->paths.count));
            strings_add(&reader->paths, copy(reader->arena, real));
        }
        json_object_set_nocheck(reader->places, spelling, json_object_get(reader->places, real));
    }
    const char *path = path_at(reader, spelling);
    arena_free(&scratch);
    return path;
}

// The linker leaves the rows of a function that it has dropped at address 0 and on, among those of real
// code. Such a row lies in the lines between that function and the next one that was kept.
static bool is_dropped(const Reader *reader, const SourceRow *row)
{
    const Scopes *kept = &reader->map->scopes;
    int nearest = 0;
    for (EACH(const Scope, scope, reader->dropped.items, reader->dropped.count))
        if (row->start <= scope->end && row->file == scope->file && scope->line <= row->line &&
            scope->line > nearest)
            nearest = scope->line;
    for (size_t i = reader->first_scope; nearest && i < kept->count; i++)
        if (kept->items[i].file == row->file && kept->items[i].line <= row->line &&
            kept->items[i].line >= nearest)
            return false;
    return nearest > 0;
}

static void read_rows(Reader *reader, Dwarf_Die *unit)
{
    SourceMap *map = reader->map;
    Dwarf_Lines *lines;
    size_t count;
    const char *name = NULL, *path = NULL;
    SourceRow open = {0};
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        SourceRow row = {0};
        bool ends = false;
        dwarf_lineaddr(line, &row.start);
        dwarf_lineno(line, &row.line);
        dwarf_lineendsequence(line, &ends);
        if (name != dwarf_linesrc(line, NULL, NULL)) {
            name = dwarf_linesrc(line, NULL, NULL);
            path = shared_path(reader, name);
        }
        row.file = path;
        if (is_dropped(reader, &row))
            continue;
        open.end = row.start;
        if (open.file && open.line && open.end > open.start)
            *APPEND(reader->arena, map->rows, map->row_count) = open;
        open = ends ? (SourceRow){0} : row;
    }
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
    return number;
}

static const char *file_of(Reader *reader, Dwarf_Die *entry, unsigned name)
{
    return shared_path(reader, dwarf_filesrc(reader->files, number_of(entry, name), NULL, NULL));
}

static void add_scope(Reader *reader, Dwarf_Die *entry, int depth)
{
    Scope scope = {.depth = depth};
    Dwarf_Addr base;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &scope.start, &scope.end)) > 0;) {
        if (!scope.function) {
            scope.function = copy(reader->arena, dwarf_diename(entry));
            scope.file = file_of(reader, entry, DW_AT_decl_file);
            scope.line = (int)number_of(entry, DW_AT_decl_line);
            scope.call_file = depth ? file_of(reader, entry, DW_AT_call_file) : NULL;
            scope.call_line = (int)number_of(entry, DW_AT_call_line);
        }
        if (!depth)
            reader->is_in_dropped = !scope.start;
        Scopes *scopes = reader->is_in_dropped ? &reader->dropped : &reader->map->scopes;
        if (scope.function)
            *APPEND(reader->arena, scopes->items, scopes->count) = scope;
    }
}

static void read_scopes(Reader *reader, Dwarf_Die *parent, int depth, int level)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end && level < DEBUG_DEPTH_LIMIT;
         end = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            int own = tag == DW_TAG_subprogram ? 0 : depth;
            add_scope(reader, &entry, own);
            read_scopes(reader, &entry, own + 1, level + 1);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace) {
            read_scopes(reader, &entry, depth, level + 1);
        }
    }
}

static void read_units(Reader *reader, const DebugFile *debug)
{
    for (Dwarf_Die unit = {0}; debug->dwarf && debug_next_unit(debug, &unit);) {
        Dwarf_Attribute attribute;
        if (dwarf_getsrcfiles(&unit, &reader->files, NULL) != 0)
            continue;
        reader->folder =
            text_or(dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute)), ".");
        reader->first_scope = reader->map->scopes.count;
        reader->dropped = (Scopes){0};
        read_scopes(reader, &unit, 0, 0);
        read_rows(reader, &unit);
    }
}

// Where a function's symbol is that of a descriptor, the code's address is its first word.
static uint64_t code_address(const ElfFile *file, uint64_t value)
{
    GElf_Shdr header;
    Elf_Scn *section =
        file->header.e_machine == EM_PPC64 ? elf_section(file, ".opd", NULL, &header) : NULL;
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    if (data && data->d_buf && value >= header.sh_addr &&
        value - header.sh_addr + 8 <= data->d_size)
        return decode_word((const char *)data->d_buf + (value - header.sh_addr), 8,
                           elf_is_big_endian(file));
    return file->header.e_machine == EM_ARM ? value & ~(uint64_t)1 : value;
}

// Even a stripped file lists where its functions begin, for the unwinder. Linkers all use this form.
static void read_unwind_table(Arena *arena, const ElfFile *file, SourceMap *map)
{
    static const unsigned char form[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                         DW_EH_PE_datarel | DW_EH_PE_sdata4};
    enum { HEAD = 12, ENTRY = 8 };
    GElf_Shdr header;
    Elf_Scn *section = elf_section(file, ".eh_frame_hdr", NULL, &header);
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    if (!data || !data->d_buf || data->d_size < HEAD || memcmp(data->d_buf, form, sizeof form) != 0)
        return;
    for (size_t at = HEAD; at + ENTRY <= data->d_size; at += ENTRY) {
        int32_t distance =
            (int32_t)decode_word((const char *)data->d_buf + at, 4, elf_is_big_endian(file));
        *APPEND(arena, map->nameless.items, map->nameless.count) =
            (Scope){header.sh_addr + (uint64_t)(int64_t)distance, .end = UINT64_MAX};
    }
}

static void read_layout(Arena *arena, const ElfFile *file, SourceMap *map)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            *APPEND(arena, map->segments, map->segment_count) =
                (Segment){segment.p_offset, segment.p_filesz, segment.p_vaddr};
    ElfSymbols symbols = elf_symbols(arena, file);
    if (symbols.stripped)
        read_unwind_table(arena, file, map);
    for (EACH(const ElfSymbol, symbol, symbols.items, symbols.count)) {
        if (!symbol->defined || !symbol->function)
            continue;
        uint64_t start = code_address(file, symbol->value);
        *APPEND(arena, map->symbols.items, map->symbols.count) =
            (Scope){start, start + symbol->size, .function = symbol->name};
    }
}

static const char *build_id(Arena *arena, const ElfFile *file)
{
    const void *id;
    ssize_t size = file->elf ? dwelf_elf_gnu_build_id(file->elf, &id) : 0;
    Text name = {.arena = arena};
    for (ssize_t i = 0; i < size; i++)
        text_format(&name, i ? "%02x" : "%02x/", ((const unsigned char *)id)[i]);
    return text_string(&name);
}

// It looks where gdb does, and takes only a file of the same build.
static void read_separate_file(Reader *reader, const ElfFile *file, const char *sysroot)
{
    Arena *arena = reader->arena;
    const char *id = build_id(arena, file), *folder = path_folder(arena, reader->map->path);
    const char *link = text_or(dwelf_elf_gnu_debuglink(file->elf, &(GElf_Word){0}), "");
    const char *below = *sysroot ? path_below(folder, sysroot) : NULL;
    const char *paths[] = {
        format(arena, "%s/usr/lib/debug/.build-id/%s.debug", sysroot, id),
        format(arena, "%s/usr/lib/debug/%s/%s", sysroot, text_or(below, folder), link),
        format(arena, "%s/%s", folder, link), format(arena, "%s/.debug/%s", folder, link)};
    for (size_t i = 0; i < COUNT(paths) && *id && !reader->map->row_count; i++) {
        DebugFile separate = debug_open(is_file(paths[i]) ? paths[i] : NULL);
        if (equal(id, build_id(arena, &separate.file)))
            read_units(reader, &separate);
        debug_close(&separate);
    }
}

static int compare_rows(const void *a, const void *b)
{
    const SourceRow *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static int compare_scopes(const void *a, const void *b)
{
    const Scope *left = a, *right = b;
    if (left->start == right->start)
        return left->depth - right->depth;
    return left->start > right->start ? 1 : -1;
}

static void sort_scopes(Scopes *scopes)
{
    if (scopes->count)
        qsort(scopes->items, scopes->count, sizeof(Scope), compare_scopes);
}

SourceMap *source_map_read(Arena *arena, const char *path, const char *sysroot)
{
    SourceMap *map = arena_alloc(arena, sizeof *map);
    Reader reader = {arena, map, .paths.arena = arena, .places = json_object()};
    map->path = path;
    DebugFile debug = debug_open(path);
    if (debug.file.elf)
        read_layout(arena, &debug.file, map);
    read_units(&reader, &debug);
    if (debug.file.elf && !map->row_count)
        read_separate_file(&reader, &debug.file, sysroot);
    debug_close(&debug);
    json_decref(reader.places);
    if (map->row_count)
        qsort(map->rows, map->row_count, sizeof *map->rows, compare_rows);
    sort_scopes(&map->scopes);
    sort_scopes(&map->symbols);
    return map;
}

uint64_t source_map_address(const SourceMap *map, uint64_t offset)
{
    for (EACH(const Segment, segment, map->segments, map->segment_count))
        if (offset - segment->offset < segment->size)
            return offset - segment->offset + segment->address;
    return offset;
}

uint64_t source_map_offset(const SourceMap *map, uint64_t address)
{
    for (EACH(const Segment, segment, map->segments, map->segment_count))
        if (address - segment->address < segment->size)
            return address - segment->address + segment->offset;
    return UINT64_MAX;
}

SourceRow *source_map_row(const SourceMap *map, uint64_t address)
{
    size_t low = 0, high = map->row_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->rows[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low ? map->rows + low : map->rows;
}

// Fills in the functions from the innermost out, and the place of each but the first.
static size_t name_frames(const Scopes *scopes, uint64_t address, SourceFrame *frames, size_t room)
{
    size_t low = 0, high = scopes->count, count = 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scopes->items[middle].start > address)
            high = middle;
        else
            low = middle + 1;
    }
    while (low-- && count < room) {
        const Scope *scope = &scopes->items[low];
        if (address < scope->end) {
            frames[count].start = scope->start;
            frames[count++].function = scope->function;
            if (count < room)
                frames[count] = (SourceFrame){NULL, scope->call_file, .line = scope->call_line};
        }
        if (!scope->depth)
            break;
    }
    return count;
}

size_t source_map_frames(const SourceMap *map, uint64_t address, SourceFrame *frames, size_t room)
{
    const SourceRow *row = source_map_row(map, address);
    *frames = (SourceFrame){0};
    if (map->row_count && row < map->rows + map->row_count && row->start <= address)
        *frames = (SourceFrame){NULL, row->file, .line = row->line};
    size_t count = name_frames(&map->scopes, address, frames, room);
    if (!count && !name_frames(&map->symbols, address, frames, 1))
        name_frames(&map->nameless, address, frames, 1);
    return count ? count : 1;
}
