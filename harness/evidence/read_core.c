#include "evidence/read_core.h"

#include "base/elf.h"
#include "base/signals.h"
#include "evidence/core_writer.h"
#include "evidence/kernel.h"
#include "evidence/read_modules.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_LIMIT = 256, SEGMENT_LIMIT = 20000, NOTE_HEADER = 12 };
// A core may be larger than this machine's memory. Small segments are kept whole, and of the
// others what the registers point at.
enum { SMALL = 256 << 10, NEARBY = 4096, STACK = 128 << 10, KEPT_LIMIT = 64 << 20 };
// NT_PRPSINFO ends with these two strings on every CPU.
enum { NAME_SIZE = 16, ARGUMENTS_SIZE = 80 };

typedef struct {
    Evidence *evidence;
    ElfFile file;
    Chunk whole;
    CoreClues clues;
    long blamed_thread; // where the notes name it; else 0
    size_t kept;
    bool cut_short;
} Core;

static uint64_t field(const Core *core, const Chunk *chunk, size_t offset, size_t size)
{
    return offset + size <= chunk->size
               ? decode_word(chunk->bytes + offset, size, core->evidence->cpu.big_endian)
               : 0;
}

// As much of that part as there is.
static Chunk part_of(const Chunk *chunk, uint64_t offset, uint64_t size)
{
    offset = offset < chunk->size ? offset : chunk->size;
    size = size < chunk->size - offset ? size : chunk->size - offset;
    return (Chunk){chunk->address + offset, size, chunk->bytes + offset};
}

// A core that a debugger took of a live program has the signal that stopped it, which is no fault.
static const char *fatal_signal(const Core *core, int number)
{
    unsigned machine = core->file.header.e_machine;
    bool as_system_v = machine == EM_MIPS || machine == EM_SPARCV9;
    if (as_system_v && (number == 10 || number == 12))
        return number == 10 ? "SIGBUS" : "SIGSYS";
    return !number || number == SIGSTOP || number == SIGINT
               ? NULL
               : signal_name(core->evidence->arena, number);
}

static void add_thread(Core *core, long id, const Strings *names, const Chunk *note, size_t start)
{
    Evidence *evidence = core->evidence;
    size_t word = evidence->cpu.word;
    Thread *thread = APPEND(evidence->arena, evidence->threads, evidence->thread_count);
    thread->id = id;
    for (size_t i = 0; i < names->count; i++)
        if (!equal(names->items[i], "-"))
            *APPEND(evidence->arena, thread->registers, thread->register_count) =
                (Register){names->items[i], field(core, note, start + i * word, word)};
}

static void read_status(Core *core, const Chunk *note)
{
    Evidence *evidence = core->evidence;
    size_t word = evidence->cpu.word;
    size_t start = word == 4 ? PRSTATUS_REGISTERS_32 : PRSTATUS_REGISTERS_64;
    Strings names = cpu_registers(evidence->arena, &evidence->cpu, CPU_CORE);
    if (note->size < start + names.count * word || evidence->signal ||
        evidence->thread_count == THREAD_LIMIT)
        return;
    if (!evidence->thread_count)
        evidence->signal = fatal_signal(core, (int)field(core, note, 12, 2));
    add_thread(core, (long)field(core, note, 16 + 2 * word, 4), &names, note, start);
}

static void read_signal_details(Core *core, const Chunk *note)
{
    Evidence *evidence = core->evidence;
    size_t word = evidence->cpu.word;
    if (evidence->has_code || !evidence->signal ||
        !equal(evidence->signal, fatal_signal(core, (int)field(core, note, 0, 4))))
        return;
    evidence->has_code = true;
    evidence->code = (int)field(core, note, core->file.header.e_machine == EM_MIPS ? 4 : 8, 4);
    // Other codes are those of a signal that was sent, or of a fault that has no address.
    evidence->has_address = evidence->code > 0 && evidence->code < 128;
    evidence->address = evidence->has_address ? field(core, note, word == 4 ? 12 : 16, word) : 0;
    evidence_check_address(evidence);
}

static void read_names(Core *core, const Chunk *note)
{
    Arena *arena = core->evidence->arena;
    if (note->size < NAME_SIZE + ARGUMENTS_SIZE)
        return;
    const unsigned char *arguments = note->bytes + note->size - ARGUMENTS_SIZE;
    char *command = copy_bytes(arena, arguments, ARGUMENTS_SIZE);
    command[strcspn(command, " ")] = '\0';
    strings_add_all(&core->clues.names,
                    WORDS(command, copy_bytes(arena, arguments - NAME_SIZE, NAME_SIZE)));
}

static uint64_t process_field(const Core *core, const Chunk *note, const char *name)
{
    long offset = kernel_core_number(core->evidence, name);
    return offset < 0 ? 0 : field(core, note, (size_t)offset, 4);
}

static void read_process_note(Core *core, const Chunk *note)
{
    Evidence *evidence = core->evidence;
    const char *signal = kernel_signal_name(evidence, (long)process_field(core, note, "signal@"));
    if (!equal(signal, "SIGSTOP") && !equal(signal, "SIGINT"))
        evidence->signal = signal;
    core->blamed_thread = (long)process_field(core, note, "thread@");
    Chunk name = part_of(note, (uint64_t)kernel_core_number(evidence, "name@"), NAME_SIZE);
    strings_add(&core->clues.names, copy_bytes(evidence->arena, name.bytes, name.size));
}

// The process's notes are under the name `core-owner`, and a thread's under that, "@" and its id.
static void read_own_note(Core *core, const char *suffix, long type, const Chunk *note)
{
    Evidence *evidence = core->evidence;
    if (!*suffix && type == kernel_core_number(evidence, "process"))
        read_process_note(core, note);
    if (!*suffix && type == kernel_core_number(evidence, "auxv"))
        core->clues.auxiliary = *note;
    if (*suffix != '@' || type != kernel_core_number(evidence, "registers"))
        return;
    Strings names = settings_words(evidence->arena, evidence->settings, KEY_KERNEL_REGISTERS);
    long id = strtol(suffix + 1, NULL, 10);
    bool is_wanted = !evidence->signal || !core->blamed_thread || id == core->blamed_thread;
    if (is_wanted && note->size >= names.count * evidence->cpu.word &&
        evidence->thread_count < (evidence->signal ? 1 : THREAD_LIMIT))
        add_thread(core, id, &names, note, 0);
}

// libelf refuses notes that are cut short, whose first few are still of use.
static void read_notes(Core *core, Chunk notes)
{
    Arena *arena = core->evidence->arena;
    const char *owner = settings_get(arena, core->evidence->settings, KEY_CORE_OWNER);
    while (notes.size >= NOTE_HEADER) {
        uint64_t name_size = field(core, &notes, 0, 4), size = field(core, &notes, 4, 4),
                 type = field(core, &notes, 8, 4), start = NOTE_HEADER + (name_size + 3) / 4 * 4;
        Chunk name = part_of(&notes, NOTE_HEADER, name_size), note = part_of(&notes, start, size);
        notes = part_of(&notes, start + (size + 3) / 4 * 4, notes.size);
        const char *label = copy_bytes(arena, name.bytes, name.size < 64 ? name.size : 64);
        if (note.size == size && *owner && starts_with(label, owner))
            read_own_note(core, label + strlen(owner), (long)type, &note);
        if (note.size < size || !starts_with(label, "CORE"))
            continue;
        if (type == NT_PRSTATUS)
            read_status(core, &note);
        else if (type == NT_SIGINFO)
            read_signal_details(core, &note);
        else if (type == NT_PRPSINFO)
            read_names(core, &note);
        else if (type == NT_FILE)
            core->clues.files = note;
        else if (type == NT_AUXV)
            core->clues.auxiliary = note;
    }
}

static void keep(Core *core, Chunk chunk)
{
    Evidence *evidence = core->evidence;
    if (!chunk.size || core->kept + chunk.size > KEPT_LIMIT)
        return;
    core->kept += chunk.size;
    chunk.bytes = (unsigned char *)copy_bytes(evidence->arena, chunk.bytes, chunk.size);
    *APPEND(evidence->arena, evidence->memory, evidence->chunk_count) = chunk;
}

static void keep_around(Core *core, const Chunk *segment, uint64_t address, size_t after)
{
    uint64_t into = address - segment->address;
    if (into + NEARBY < segment->size + NEARBY)
        keep(core, part_of(segment, into > NEARBY && into < segment->size ? into - NEARBY : 0,
                           NEARBY + after));
}

static void keep_what_matters(Core *core, const Chunk *segment)
{
    const Evidence *evidence = core->evidence;
    uint64_t sp;
    // The start of a file has its build id.
    if (segment->size >= SELFMAG && memcmp(segment->bytes, ELFMAG, SELFMAG) == 0)
        keep(core, part_of(segment, 0, NEARBY));
    for (size_t i = 0; i < evidence->thread_count; i++)
        if (evidence_role(evidence, &evidence->threads[i], ROLE_SP, &sp))
            keep_around(core, segment, sp, STACK);
    for (size_t i = 0; i < evidence->threads->register_count; i++)
        keep_around(core, segment, evidence->threads->registers[i].value, NEARBY);
}

static Chunk contents(Core *core, const GElf_Phdr *segment)
{
    Chunk chunk = part_of(&core->whole, segment->p_offset, segment->p_filesz);
    core->cut_short = core->cut_short || chunk.size < segment->p_filesz;
    chunk.address = segment->p_vaddr;
    return chunk;
}

static void read_memory(Core *core)
{
    Evidence *evidence = core->evidence;
    GElf_Phdr segment;
    for (int i = 0; i < SEGMENT_LIMIT && gelf_getphdr(core->file.elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || segment.p_vaddr + segment.p_memsz <= segment.p_vaddr)
            continue;
        *APPEND(evidence->arena, evidence->map, evidence->region_count) =
            (Region){.start = segment.p_vaddr,
                     .end = segment.p_vaddr + segment.p_memsz,
                     .readable = segment.p_flags & PF_R,
                     .writable = segment.p_flags & PF_W,
                     .executable = segment.p_flags & PF_X,
                     .path = ""};
        Chunk chunk = contents(core, &segment);
        if (chunk.size > SMALL || core->kept > KEPT_LIMIT / 2)
            keep_what_matters(core, &chunk);
        else
            keep(core, chunk);
    }
}

static bool check_header(const Core *core, Error *error)
{
    const Evidence *evidence = core->evidence;
    if (core->file.header.e_type != ET_CORE)
        return fail(error, "it is an ELF file but no core; to run a program and explain its "
                           "failure, use `bringup exec --explain`");
    if (core->file.header.e_machine != cpu_number(&evidence->cpu, CPU_ELF_MACHINE) ||
        elf_word_size(&core->file) != evidence->cpu.word ||
        elf_is_big_endian(&core->file) != evidence->cpu.big_endian)
        return fail(error, "this core is for another CPU (ELF machine %d) than %s's; check -t",
                    core->file.header.e_machine,
                    settings_get(evidence->arena, evidence->settings, KEY_TARGET));
    return true;
}

static bool read_segments(Core *core, Error *error)
{
    GElf_Phdr segment;
    core->whole.bytes = (unsigned char *)elf_rawfile(core->file.elf, &core->whole.size);
    for (int i = 0;
         core->whole.bytes && i < SEGMENT_LIMIT && gelf_getphdr(core->file.elf, i, &segment); i++)
        if (segment.p_type == PT_NOTE)
            read_notes(core, contents(core, &segment));
    if (!core->evidence->thread_count)
        return fail(error,
                    "this core has no registers: it is truncated, or from another system than "
                    "the target's; check -t, dump it again after `ulimit -c unlimited`, or give "
                    "gdb's backtrace");
    read_memory(core);
    if (core->cut_short)
        strings_add(&core->evidence->remarks, "the core is truncated, so some memory is missing; "
                                              "`ulimit -c unlimited` lets it be whole");
    return true;
}

static bool read_core(Core *core, const char *path, Error *error)
{
    if (!elf_file_open(path, &core->file, error))
        return fail(error, "its ELF header is truncated or damaged; copy the file again");
    if (!check_header(core, error))
        return false;
    return read_segments(core, error);
}

bool core_read(Evidence *evidence, const char *path, const char *folder, const char *program,
               Error *error)
{
    Core core = {.evidence = evidence, .clues.names.arena = evidence->arena};
    bool good = read_core(&core, path, error);
    if (good)
        good = modules_read(evidence, &core.clues, folder, program, error);
    elf_file_close(&core.file);
    return good;
}
