#include "route/landings.h"

#include "base/elf.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "plugin/interrupt_format.h"
#include "route/preload.h"
#include "route/route.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

bool landings_are_on(const Workspace *workspace)
{
    return workspace->state.aim.part != LAND_NOWHERE &&
           settings_find(&workspace->settings, KEY_EVENT) && workspace->mode.kind == MODE_PLAIN;
}

static void add_range(Text *ranges, uint64_t start, uint64_t end, const char *path)
{
    text_format(ranges, "%" PRIx64 " %" PRIx64 " %s\n", start, end, path);
}

static void add_function(Text *ranges, const ElfFile *file, const ElfSymbol *symbol,
                         const char *path)
{
    GElf_Phdr segment;
    // The lowest bit of an ARM's function says that it is Thumb.
    uint64_t address = symbol->value - (file->header.e_machine == EM_ARM ? symbol->value % 2 : 0);
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        uint64_t into = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && into < segment.p_filesz)
            add_range(ranges, segment.p_offset + into, segment.p_offset + into + symbol->size,
                      path);
    }
}

// Returns a pattern that matches none, or NULL.
static const char *add_functions(Text *ranges, const char *path, const Strings *patterns)
{
    ElfFile file;
    ElfSymbols symbols = {0};
    if (elf_file_open(path, &file, &(Error){0}))
        symbols = elf_symbols(ranges->arena, &file);
    const char *idle = NULL;
    for (size_t i = 0; i < patterns->count; i++) {
        size_t before = ranges->size;
        for (EACH(const ElfSymbol, symbol, symbols.items, symbols.count))
            if (symbol->defined && symbol->function &&
                fnmatch(patterns->items[i], symbol->name, 0) == 0)
                add_function(ranges, &file, symbol, path);
        idle = ranges->size == before ? patterns->items[i] : idle;
    }
    elf_file_close(&file);
    return idle;
}

static bool write_ranges(Arena *arena, const Workspace *workspace, const char *program,
                         Error *error)
{
    Strings patterns = settings_words(arena, &workspace->settings, KEY_EVENT_FUNCTIONS);
    const char *path = text_or(path_real(arena, program), program);
    const char *file = path_join(arena, workspace->landings, RANGES_FILE);
    Text ranges = {.arena = arena};
    if (strings_have(&patterns, "*")) {
        add_range(&ranges, 0, UINT64_MAX, path);
        add_range(
            &ranges, 0, UINT64_MAX,
            format(arena, "%s/", text_or(path_real(arena, workspace->work), workspace->work)));
    } else {
        const char *idle = add_functions(&ranges, path, &patterns);
        if (idle)
            return fail(
                error,
                "no function of %s matches '%s'; mend the event's 'functions', or do not strip it",
                path_name(path), idle);
    }
    if (!folder_make(workspace->landings, error))
        return false;
    return file_append(file, text_string(&ranges)) || fail(error, "cannot write %s", file);
}

// It is kept beside the plugin, whose folder is for one compiler.
static const char *build_library(Arena *arena, const Workspace *workspace, const char *source,
                                 Error *error)
{
    const char *headers =
        path_join(arena, workspace_get(arena, workspace, KEY_INSTALLED), "platform/include");
    const char *library = format(arena, "%s/event-%016" PRIx64 ".so", workspace->state.plugin,
                                 hash_folder(hash_file(0, source), headers));
    if (is_file(library))
        return library;
    const char *made = format(arena, "%s.%ld", library, (long)getpid());
    Workspace building = *workspace;
    building.uses_target_cc = true;
    Strings arguments = preload_build_arguments(arena, workspace, source, made);
    Outcome outcome;
    if (!route_compile(arena, &building, &arguments, &outcome, error))
        return NULL;
    if (outcome_succeeded(&outcome) && rename(made, library) == 0)
        return library;
    error_set(error, "the event's library, %s, does not build with the target's compiler", source);
    return NULL;
}

bool landings_prepare(Arena *arena, const Workspace *workspace, Launch *launch, Error *error)
{
    const char *source = workspace_get(arena, workspace, KEY_EVENT_LIBRARY);
    const char *library = *source ? build_library(arena, workspace, source, error) : "";
    if (!library || !write_ranges(arena, workspace, launch->argv.items[0], error))
        return false;
    launch->environment = with_preloaded(arena, workspace, &launch->environment, library);
    // qemu 8.1 gave it the second name.
    strings_add_all(&launch->environment, WORDS("QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1"));
    return true;
}

Strings landings_plugin_options(Arena *arena, const Workspace *workspace)
{
    static const char *const parts[] = {[LAND_ALL] = "all",
                                        [LAND_EDGES] = "edges",
                                        [LAND_BODIES] = "bodies",
                                        [LAND_SAMPLE] = "all"};
    const Aim *aim = &workspace->state.aim;
    Strings options = strings_of(
        arena, WORDS("landings", workspace->landings, "part", parts[aim->part], "times",
                     workspace_get(arena, workspace, KEY_EVENT_TIMES), "credit",
                     workspace_mark(arena, workspace, MARK_CREDIT), "returns", aim->return_bytes));
    int number = signal_number(workspace_get(arena, workspace, KEY_EVENT_SIGNAL));
    if (number)
        strings_add_all(&options, WORDS("signal", format(arena, "%d", number)));
    if (aim->part == LAND_SAMPLE)
        strings_add_all(&options, WORDS("most", workspace_get(arena, workspace, KEY_EVENT_MOST)));
    if (aim->keys)
        strings_add_all(&options, WORDS("keys", aim->keys));
    return options;
}
