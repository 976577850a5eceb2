#include "evidence/audit.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "evidence/code.h"
#include "evidence/debug_info.h"
#include "evidence/record.h"
#include "evidence/symbols.h"
#include "route/notes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_LIMIT = 64 << 20, MOST_FIELDS = 6, CALL_SIZE = 4 };

static const char WHOLE[] = "watched\n";

// One line of the log, whose mappings and code are in `evidence`.
typedef struct {
    Evidence *evidence;
    const char *name;
    uint64_t fields[MOST_FIELDS];
} Entry;

static const char *module_of(const Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    return region ? region->local : NULL;
}

static const char *place_of(Evidence *evidence, uint64_t address, bool is_return)
{
    StackFrame frame = {.pc = address};
    symbolise(evidence, &frame, 1, !is_return);
    const char *name = frame_name(evidence->arena, &frame);
    if (!frame.function && !frame.module)
        return format(evidence->arena, "%s in generated code", name);
    return frame.source ? format(evidence->arena, "%s (%s)", name, frame.source) : name;
}

static bool is_ignored(const Evidence *evidence, Code code)
{
    Arena *arena = evidence->arena;
    Strings ignored = split(arena, settings_get(arena, evidence->settings, KEY_AUDIT_IGNORES), ";");
    for (size_t i = 0; i < ignored.count; i++)
        if (i == code.count || !equal(trim(copy(arena, ignored.items[i])), code.items[i].text))
            return false;
    return ignored.count > 0;
}

// Lays the breach on the first instruction of `code`; or on `address`, if that is empty.
static Breach blame(Evidence *evidence, Breach breach, Code code, uint64_t address)
{
    if (is_ignored(evidence, code))
        return (Breach){.kind = BREACH_NONE};
    breach.address = code.count ? code.items->address : address;
    if (!module_of(evidence, breach.address))
        breach.bytes = code.count ? code.items->bytes : "";
    const char *place = place_of(evidence, breach.address, false);
    breach.instruction = code.count ? format(evidence->arena, "`%s` at %s", code.items->text, place)
                                    : format(evidence->arena, "the code at %s", place);
    return breach;
}

static bool is_numbered(const char *name, const char *letters)
{
    return *name && strchr(letters, *name) && isdigit((unsigned char)name[1]);
}

// Whether an operand is the register, or a part of it under another name.
static bool is_same_register(const char *operand, const char *name)
{
    operand += *operand == '%';
    if (is_numbered(name, "rxdfv"))
        return is_numbered(operand, strchr("rx", *name) ? "rxw" : "dfvqs") &&
               strtol(operand + 1, NULL, 10) == strtol(name + 1, NULL, 10);
    return equal(operand, name) ||
           (*name == 'r' && *operand == 'e' && equal(operand + 1, name + 1));
}

static bool only_reads(const char *mnemonic)
{
    for (const char *const *store = WORDS("sb", "sh", "sw", "sd", "fsw", "fsd", "swc1", "sdc1",
                                          "cr", "cgr", "chi", "cghi");
         *store; store++)
        if (equal(mnemonic, *store))
            return true;
    return starts_with_any(mnemonic, WORDS("st", "vst", "push", "vpush", "cm", "test", "mtlr",
                                           "mtctr", "beq", "bne", "blt", "bge", "cbz", "cbnz"));
}

// Without a link register it is an x86, whose instructions name what they write last.
static bool writes_register(const Evidence *evidence, const Instruction *instruction,
                            const char *name)
{
    Strings words = split(evidence->arena, instruction->text, " ,{}!");
    if (words.count < 2 || (only_reads(words.items[0]) && !starts_with(name, "cr")))
        return false;
    if (!*cpu_role(&evidence->cpu, ROLE_LINK))
        return is_same_register(words.items[words.count - 1], name);
    bool has_several = starts_with_any(words.items[0], WORDS("ldm", "ldp", "ldrd", "pop", "vpop",
                                                             "vldm", "umull", "smull", "lmg"));
    for (size_t i = 1; i < words.count && (i == 1 || has_several); i++)
        if (is_same_register(words.items[i], name))
            return true;
    return false;
}

// The instruction, and the rest of its block. The log does not say which state an ARM was in.
static Code find_writer(Evidence *evidence, uint64_t start, size_t size, const char *name)
{
    for (int thumb = *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) != '\0'; thumb >= 0; thumb--) {
        Code code = disassemble(evidence, start, size, thumb);
        bool is_whole =
            code.count &&
            code.items[code.count - 1].address + code.items[code.count - 1].size == start + size;
        for (size_t i = code.count; i-- && (is_whole || !thumb);)
            if (writes_register(evidence, &code.items[i], name))
                return (Code){code.items + i, code.count - i};
    }
    return (Code){0};
}

// Without debugging information, routines of one file may have any convention among themselves.
static bool relies_on_the_convention(Evidence *evidence, uint64_t back, uint64_t writer,
                                     const char *name)
{
    const char *caller = module_of(evidence, back), *spoiler = module_of(evidence, writer);
    Author author = code_author(evidence, back - 1);
    if (author == AUTHOR_GENERATED || author == AUTHOR_ASSEMBLY)
        return false;
    if (author == AUTHOR_UNKNOWN && equal(caller, spoiler))
        return false;
    const char *function = "";
    symbol_at(evidence, writer, &function, &(uint64_t){0});
    // PowerPC's compilers call out to restore their own registers.
    if (starts_with(function, "_rest"))
        return false;
    return !call_is_inline_assembly(evidence, back) && !file_reserves_register(caller, name) &&
           !file_reserves_register(spoiler, name);
}

static Breach judge_register(const Entry *entry)
{
    enum { RETURN, CALLEE, CODE, SIZE, BEFORE, AFTER };
    Evidence *evidence = entry->evidence;
    const uint64_t *field = entry->fields;
    bool is_toc = equal(entry->name, cpu_role(&evidence->cpu, ROLE_TOC));
    // On 32-bit Linux that register is the thread pointer, which libc sets.
    bool has_toc = evidence->cpu.word == 8 || evidence->route->has_own_loader;
    if ((is_toc && !has_toc) ||
        !relies_on_the_convention(evidence, field[RETURN], field[CODE], entry->name))
        return (Breach){.kind = BREACH_NONE};
    Breach breach = {is_toc ? BREACH_TOC : BREACH_REGISTER,
                     .caller = place_of(evidence, field[RETURN], true),
                     .callee = place_of(evidence, field[CALLEE], false),
                     .name = entry->name,
                     .before = field[BEFORE],
                     .after = field[AFTER]};
    return blame(evidence, breach, find_writer(evidence, field[CODE], field[SIZE], entry->name),
                 field[CODE]);
}

static bool is_function_entry(Evidence *evidence, uint64_t address)
{
    enum { LOCAL_ENTRY = 8 }; // of a function that has two, on PowerPC
    StackFrame frame = {.pc = address};
    symbolise(evidence, &frame, 1, true);
    return !frame.function || frame.offset <= LOCAL_ENTRY;
}

// A compiler may leave the stack as it is for a callee that it knows.
static bool needs_alignment(Evidence *evidence, uint64_t back, uint64_t callee)
{
    bool is_local = equal(module_of(evidence, back), module_of(evidence, callee));
    Author author = code_author(evidence, callee);
    if (author == AUTHOR_UNKNOWN)
        return !is_local && code_author(evidence, back - 1) != AUTHOR_COMPILER;
    if (author != AUTHOR_COMPILER || !is_function_entry(evidence, callee))
        return false;
    return code_author(evidence, back - 1) != AUTHOR_COMPILER ||
           call_is_inline_assembly(evidence, back) || !is_local;
}

static Breach judge_stack(const Entry *entry)
{
    enum { RETURN, CALLEE, SP };
    Evidence *evidence = entry->evidence;
    const uint64_t *field = entry->fields;
    if (!needs_alignment(evidence, field[RETURN], field[CALLEE]))
        return (Breach){.kind = BREACH_NONE};
    Code call = call_site(evidence, field[RETURN]);
    if (!call.count)
        call = call_site(evidence, field[RETURN] | 1);
    if (call.count)
        call = (Code){&call.items[call.count - 1], 1};
    Breach breach = {BREACH_STACK, .callee = place_of(evidence, field[CALLEE], false),
                     .after = field[SP]};
    return blame(evidence, breach, call, field[RETURN] - CALL_SIZE);
}

// Nearly all of ARM's own instructions are unconditional.
static bool is_thumb(Evidence *evidence, uint64_t address)
{
    unsigned char word[4];
    return *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) &&
           (address % 4 || !evidence_read(evidence, address, word, sizeof word) ||
            word[3] >> 4 != 0xe);
}

// The C library changes stacks, and reads its arguments in aligned words, at times that it knows to be safe.
static Breach judge_below(const Entry *entry)
{
    enum { CODE, SIZE, PC, ADDRESS, SP };
    Evidence *evidence = entry->evidence;
    const uint64_t *field = entry->fields;
    const char *module = module_of(evidence, field[PC]);
    if (module && system_is_c_library(module))
        return (Breach){.kind = BREACH_NONE};
    Code load = disassemble(evidence, field[PC], field[CODE] + field[SIZE] - field[PC],
                            is_thumb(evidence, field[PC]));
    return blame(evidence, (Breach){BREACH_BELOW, .before = field[ADDRESS], .after = field[SP]},
                 load, field[PC]);
}

static Breach judge_cache(const Entry *entry)
{
    enum { CODE, SIZE, STORE, RETURN };
    Evidence *evidence = entry->evidence;
    const uint64_t *field = entry->fields;
    Code code = disassemble(evidence, field[CODE], field[SIZE], is_thumb(evidence, field[CODE]));
    Breach breach = {BREACH_CACHE, .writer = place_of(evidence, field[STORE], false)};
    if (module_of(evidence, field[RETURN]))
        breach.caller = place_of(evidence, field[RETURN], true);
    return blame(evidence, breach, code, field[CODE]);
}

static Breach judge_line(Evidence *evidence, const char *line, BreachKind best)
{
    Strings words = split_words(evidence->arena, line);
    bool has_name = starts_with(line, "register ");
    Entry entry = {evidence, .name = has_name && words.count > 1 ? words.items[1] : "r0"};
    for (size_t i = 1 + has_name, at = 0; i < words.count && at < MOST_FIELDS; i++)
        entry.fields[at++] = strtoull(words.items[i], NULL, 16);
    if (has_name && best > BREACH_TOC)
        return judge_register(&entry);
    if (starts_with(line, "stack ") && best > BREACH_STACK)
        return judge_stack(&entry);
    if (starts_with(line, "below ") && best > BREACH_BELOW)
        return judge_below(&entry);
    if (starts_with(line, "cache ") && best > BREACH_CACHE)
        return judge_cache(&entry);
    return (Breach){.kind = BREACH_NONE};
}

// The stand-in's loader reads its modules into memory of its own.
static void add_modules(Evidence *evidence, const Strings *modules)
{
    for (size_t i = modules->count; i--;) {
        char *at;
        uint64_t start = strtoull(modules->items[i], &at, 16), size = strtoull(at, &at, 16);
        const char *path = skip_space(at);
        *APPEND(evidence->arena, evidence->map, evidence->region_count) =
            (Region){start,        start + size,  .readable = true, .executable = true,
                     .path = path, .local = path, .is_xcoff = true};
    }
}

static void read_log(Evidence *blank, const Strings *modules, char *text, Audit *audit)
{
    Evidence evidence = *blank;
    for (const char *line; (line = next_line(&text));) {
        if (starts_with_any(line, WORDS("map ", "memory "))) {
            record_read(&evidence, copy(blank->arena, line), true);
            continue;
        }
        add_modules(&evidence, modules);
        Breach breach = judge_line(&evidence, line, audit->breach.kind);
        if (breach.kind < audit->breach.kind)
            audit->breach = breach;
        evidence = *blank;
    }
}

Audit audit_read(Arena *arena, const Workspace *workspace)
{
    Evidence blank =
        evidence_make(arena, &workspace->settings, &workspace->features, workspace->route);
    Strings names = folder_list(arena, workspace->audit);
    Strings modules = notes_read(arena, workspace->notes).modules;
    for (EACH(const char *, module, modules.items, modules.count)) {
        Strings words = split_words(arena, *module);
        if (words.count == 3)
            *module = format(arena, "%s %s %s", words.items[0], words.items[1],
                             path_join(arena, workspace->work, words.items[2]));
    }
    Audit audit = {true, .breach.kind = BREACH_NONE};
    for (size_t i = 0; i < names.count; i++) {
        size_t size;
        char *text = file_read(arena, path_join(arena, workspace->audit, names.items[i]), LOG_LIMIT,
                               &size, &(Error){0});
        if (!text || !starts_with(text, WHOLE) || !ends_with(text, "\n"))
            audit.watched_all = false;
        // The plugin counts in the first line's bytes, so they may be anything.
        if (text && size > strlen(WHOLE))
            read_log(&blank, &modules, text + strlen(WHOLE), &audit);
    }
    return audit;
}
