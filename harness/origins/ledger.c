#include "origins/ledger.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "evidence/cpu.h"
#include "plugin/ledger_format.h"
#include "setup/setup.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_INLINED = 16, MOST_ENCODING_PLACES = 4, KEY_LIMIT = 512 };

// What the numbers of one file's entries stand for.
typedef struct {
    void **items;
    size_t count;
} Numbered;

typedef struct {
    Ledger *ledger;
    Numbered modules, sites, blocks;
} Reader;

bool ledger_start(Arena *arena, Lane *lane, const char *folder, Error *error)
{
    Cpu cpu;
    if (!setup_plugin(arena, lane, announce_nothing, error))
        return false;
    cpu_load(arena, &lane->settings, &cpu);
    const char *calls = cpu_byte_patterns(arena, &cpu, CPU_CALL_BYTES);
    if (!*calls)
        return fail(error, "the CPU's register file has no 'call-bytes'");
    lane->state.call_bytes = calls;
    lane->state.ledger = folder;
    lane->state.coverage = NULL;
    lane->state.skips_leak_check = true;
    remove_tree(folder);
    return folder_make(folder, error);
}

void *ledger_object(Ledger *ledger, const char *key, size_t size)
{
    const json_t *known = json_object_get(ledger->objects, key);
    if (known)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds numbers.
        return (void *)(intptr_t)json_integer_value(known);
    void *made = arena_alloc(ledger->arena, size);
    json_object_set_new_nocheck(ledger->objects, key, json_integer((intptr_t)made));
    return made;
}

static bool is_system_library(const SourceMap *module)
{
    return system_is_c_library(module->path) ||
           starts_with_any(path_name(module->path), WORDS("copy.so", "cpu.so"));
}

static Place *find_place(Ledger *ledger, const SourceMap *module, uint64_t address,
                         SourceFrame frame)
{
    char key[KEY_LIMIT];
    const char *path = text_or(frame.file, module->path);
    snprintf(key, sizeof key, "file %p", (const void *)path);
    SourceFile *file = ledger_object(ledger, key, sizeof *file);
    file->path = path;
    snprintf(key, sizeof key, "function %p %s", (void *)file, text_or(frame.function, ""));
    if (!frame.function)
        snprintf(key, sizeof key, "function %p %" PRIx64, (void *)file,
                 frame.start ? frame.start : address);
    Function *function = ledger_object(ledger, key, sizeof *function);
    function->name = frame.function;
    function->file = file;
    snprintf(key, sizeof key, "place %p %" PRIx64, (void *)function,
             frame.line ? (uint64_t)frame.line : address);
    Place *place = ledger_object(ledger, key, sizeof *place);
    if (!place->function)
        *place = (Place){function, frame.line, module, .address = address};
    return place;
}

Place *ledger_place(Ledger *ledger, const SourceMap *module, uint64_t address)
{
    SourceFrame frame;
    if (is_system_library(module))
        return NULL;
    source_map_frames(module, address, &frame, 1);
    return find_place(ledger, module, address, frame);
}

static void *numbered(const Numbered *list, uint32_t number)
{
    return number < list->count ? list->items[number] : NULL;
}

static void set_numbered(Arena *arena, Numbered *list, uint32_t number, void *item)
{
    while (list->count <= number)
        *APPEND(arena, list->items, list->count) = NULL;
    list->items[number] = item;
}

// A module is read only once something is asked of it.
static SourceMap *module_numbered(Reader *reader, uint32_t number)
{
    Ledger *ledger = reader->ledger;
    const char *path = numbered(&reader->modules, number);
    if (!path || is_system_library(&(SourceMap){.path = path}))
        return NULL;
    SourceMap **module = ledger_object(ledger, path, sizeof(SourceMap *));
    if (!*module)
        *module = source_map_read(ledger->arena, path, ledger->sysroot);
    // A file that has gone since was made for the case, and is no part of the runtime.
    return (*module)->segment_count ? *module : NULL;
}

// A site in the C library, such as in memcpy, stands for its caller.
static Chain *read_site(Reader *reader, const LedgerSite *site)
{
    const SourceMap *module = module_numbered(reader, site->module);
    Chain *chain = numbered(&reader->sites, site->detail);
    SourceFrame frames[MOST_INLINED];
    uint64_t address = module ? source_map_address(module, site->offset) : 0;
    for (size_t i = module ? source_map_frames(module, address, frames, MOST_INLINED) : 0; i--;) {
        // It is a linker's stub.
        if (module->row_count && !frames[i].function && !frames[i].line)
            continue;
        Chain *inner = arena_alloc(reader->ledger->arena, sizeof *inner);
        *inner = (Chain){find_place(reader->ledger, module, address, frames[i]), chain};
        chain = inner;
    }
    return chain;
}

static bool same_mnemonic(const char *a, const char *b)
{
    size_t length = strcspn(a, " ");
    return length == strcspn(b, " ") && strncmp(a, b, length) == 0;
}

static void note_link(const Chain *link, const char *text)
{
    Place *place = link->place;
    Function *function = place->function;
    const Place *call = link->caller ? link->caller->place : NULL;
    const Function *caller = call ? call->function : NULL;
    function->file->emitters += !function->emitting_places;
    function->emitting_places += !place->emits;
    if (!place->emits) {
        place->first_call = call;
        place->first_text = text;
    }
    if (call != place->first_call && !same_mnemonic(text, place->first_text))
        function->is_told_what = true;
    place->emits = true;
    size_t at = 0;
    while (at < MANY_CALLERS && function->callers[at] && function->callers[at] != caller)
        at++;
    if (at < MANY_CALLERS)
        function->callers[at] = caller;
}

static void note_writer(const Chain *chain, const char *text)
{
    Function *function = chain->place->function;
    const Place *caller = chain->caller ? chain->caller->place : NULL;
    if (!function->first_call)
        function->first_call = caller;
    if (caller && caller != function->first_call)
        function->stores_for_several = true;
    if (caller && caller->function->file != function->file)
        function->serves_other_file = true;
    for (; chain; chain = chain->caller)
        note_link(chain, text);
}

static void read_code(Reader *reader, const LedgerInstruction *entries, LedgerBlock *block)
{
    Arena *arena = reader->ledger->arena;
    block->code = arena_alloc(arena, block->count * sizeof *block->code);
    for (size_t i = 0; i < block->count; i++) {
        const LedgerInstruction *entry = &entries[i];
        Emitted *emitted = &block->code[i];
        Strings words = split(arena, copy_bytes(arena, entry->text, sizeof entry->text), " \t");
        *emitted = (Emitted){entry->address, entry->size,
                             (unsigned char *)copy_bytes(arena, entry->bytes, sizeof entry->bytes),
                             .text = strings_join(arena, &words, " ")};
        for (size_t at = 0; at < MOST_CHAINS; at++) {
            emitted->chains[at] = numbered(&reader->sites, entry->writers[at]);
            if (emitted->chains[at])
                note_writer(emitted->chains[at], emitted->text);
        }
    }
}

static void read_block(Reader *reader, const LedgerEntry *entry)
{
    Ledger *ledger = reader->ledger;
    const LedgerSite *site = (const LedgerSite *)(entry + 1);
    LedgerBlock *block = arena_alloc(ledger->arena, sizeof *block);
    block->first_turn = ledger->turn_count - 1;
    if (entry->kind == ENTRY_GENERATED) {
        block->count = entry->words * sizeof(uint64_t) / sizeof(LedgerInstruction);
        read_code(reader, (const LedgerInstruction *)(entry + 1), block);
    } else {
        block->module = module_numbered(reader, site->module);
        if (!block->module)
            return;
        block->start = source_map_address(block->module, site->offset);
        block->end = block->start + site->detail;
    }
    set_numbered(ledger->arena, &reader->blocks, entry->number, block);
}

static void read_entry(Reader *reader, const LedgerEntry *entry)
{
    Ledger *ledger = reader->ledger;
    Arena *arena = ledger->arena;
    Turn *turn = &ledger->turns[ledger->turn_count - 1];
    switch (entry->kind) {
    case ENTRY_MODULE:
        set_numbered(arena, &reader->modules, entry->number,
                     copy_bytes(arena, entry + 1, entry->words * sizeof(uint64_t)));
        break;
    case ENTRY_SITE:
        set_numbered(arena, &reader->sites, entry->number,
                     read_site(reader, (const LedgerSite *)(entry + 1)));
        break;
    case ENTRY_RAN:
        if (numbered(&reader->blocks, entry->number))
            *APPEND(arena, turn->blocks, turn->count) = numbered(&reader->blocks, entry->number);
        break;
    case ENTRY_BEGIN:
        APPEND(arena, ledger->turns, ledger->turn_count)->number = entry->number;
        break;
    default:
        read_block(reader, entry);
    }
}

// Most of the file is a hole, so only the part that is in use is read.
static void read_process(Ledger *ledger, const char *path)
{
    Arena scratch = {0};
    Reader reader = {.ledger = ledger};
    LedgerHead head = {0};
    FILE *file = fopen(path, "rb");
    if (file && fread(&head, sizeof head, 1, file) == 1) {
        size_t size = head.size < LEDGER_LIMIT ? head.size : LEDGER_LIMIT;
        LedgerEntry *entries = arena_alloc(&scratch, size);
        size_t count = fread(entries, sizeof *entries, size / sizeof *entries, file);
        APPEND(ledger->arena, ledger->turns, ledger->turn_count)->number = -1;
        for (size_t at = 0; at < count && entries[at].kind && at + entries[at].words < count;
             at += 1 + entries[at].words)
            read_entry(&reader, &entries[at]);
        ledger->turns[ledger->turn_count - 1].last = numbered(&reader.blocks, head.last_block);
    }
    if (head.size > LEDGER_LIMIT)
        ledger->is_cut = true;
    if (file)
        fclose(file);
    arena_free(&scratch);
}

typedef void FunctionStep(Function *function);

static void each_function(const Ledger *ledger, FunctionStep *step)
{
    const char *key;
    json_t *value;
    json_object_foreach(ledger->objects, key, value)
    {
        if (starts_with(key, "function "))
            // NOLINTNEXTLINE(performance-no-int-to-ptr): as in ledger_object().
            step((Function *)(intptr_t)json_integer_value(value));
    }
}

// An encoder has a few lines that emit. It stores for several calls, or many functions call it.
static void find_encoder(Function *function)
{
    function->is_encoder = function->emitting_places <= MOST_ENCODING_PLACES &&
                           (function->stores_for_several || function->callers[MANY_CALLERS - 1]);
    function->file->shared_encoders += function->is_encoder && function->serves_other_file;
}

// In a file of such functions, so are those that were seldom used, and those that call them.
static void spread_encoder(Function *function)
{
    const SourceFile *file = function->file;
    if (function->emitting_places && file->shared_encoders >= 2 &&
        file->shared_encoders * 3 >= file->emitters)
        function->is_encoder = true;
}

Ledger ledger_read(Arena *arena, const Lane *lane)
{
    const char *folder = lane->state.ledger;
    Ledger ledger = {arena, lane_get(arena, lane, KEY_SYSROOT), .objects = json_object()};
    Strings names = folder_list(arena, folder);
    for (EACH(const char *, name, names.items, names.count))
        read_process(&ledger, path_join(arena, folder, *name));
    remove_tree(folder);
    each_function(&ledger, find_encoder);
    each_function(&ledger, spread_encoder);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    json_decref(ledger->objects);
    ledger->objects = NULL;
}

const Chain *chain_past_encoders(const Chain *chain)
{
    const Chain *link = chain;
    while (link && link->place->function->is_encoder)
        link = link->caller;
    return link ? link : chain;
}

static bool only_helps(const Chain *link)
{
    const Function *function = link ? link->place->function : NULL;
    return function &&
           (function->is_encoder ||
            (function->is_told_what && function->emitting_places <= MOST_ENCODING_PLACES));
}

const Chain *chain_author(const Chain *chain)
{
    const Chain *link = chain;
    // A helper may leave the store itself to a function that it alone calls.
    if (link && link->place->function->emitting_places == 1 && only_helps(link->caller))
        link = link->caller;
    while (only_helps(link))
        link = link->caller;
    return link ? link : chain;
}
