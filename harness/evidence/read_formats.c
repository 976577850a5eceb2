// Reading the reports that platform/reports.ini describes; that file gives the meaning of its keys.
#include "evidence/read_text.h"

#include "base/path.h"
#include "base/signals.h"
#include "evidence/record.h"
#include "evidence/reports.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LINES = 100000, FRAME_LIMIT = 200, HANDLER_FRAMES = 12 };

typedef struct {
    Evidence *evidence;
    const Ini *ini;
    size_t heading;
    Strings lines;
    Thread stack;
    size_t line, frame_line; // the one being read, and the one on which the last frame began
    uint64_t dump_address;
} Reader;

static const char *setting(const Reader *reader, const char *key)
{
    return ini_value_under(reader->ini, reader->heading, key);
}

// The index of the first line from `first` on that matches; the number of lines if none does.
static size_t find_line(const Strings *lines, size_t first, const char *pattern)
{
    Pattern *compiled = reports_compile(lines->arena, pattern);
    while (first < lines->count &&
           pattern_match(compiled, lines->items[first], NULL) != MATCH_FOUND)
        first++;
    return first;
}

static const char *signal_of(Arena *arena, const char *text)
{
    const char *name = signal_spelt(arena, text);
    // These numbers are the same on every system; that of SIGBUS is not.
    long number = strtol(text, NULL, 10);
    if (!name && (number == 4 || number == 5 || number == 6 || number == 8 || number == 11))
        return signal_name(arena, (int)number);
    if (!name && (number == 7 || number == 10))
        return "SIGBUS";
    return name || !signal_number(format(arena, "SIG%s", text)) ? name
                                                                : format(arena, "SIG%s", text);
}

static void add_bytes(Evidence *evidence, uint64_t address, const char *digits, bool are_words)
{
    Strings words = split(evidence->arena, digits, " >");
    Text bytes = {.arena = evidence->arena};
    for (size_t i = 0; i < words.count; i++) {
        unsigned char piece[8];
        size_t size = hex_decode(words.items[i], piece, sizeof piece);
        for (size_t j = 0; j < size; j++)
            text_add_char(&bytes,
                          (char)piece[are_words && !evidence->cpu.big_endian ? size - 1 - j : j]);
    }
    *APPEND(evidence->arena, evidence->memory, evidence->chunk_count) =
        (Chunk){address, bytes.size, (const unsigned char *)text_string(&bytes)};
}

// The first value that a report gives for a thing stands.
static void take_fact(Reader *reader, const char *field, const char *text)
{
    Evidence *evidence = reader->evidence;
    uint64_t number = strtoull(text, NULL, 16), pc;
    if (equal(field, "signal") && !evidence->signal) {
        evidence->signal = signal_of(evidence->arena, text);
    } else if (equal(field, "code") && !evidence->has_code) {
        evidence->has_code = signal_code(text, &evidence->code);
    } else if (equal(field, "address") && !evidence->has_address) {
        evidence->has_address = true;
        evidence->address = number;
    } else if (equal(field, "pc")) {
        paste_pc(evidence, number);
    } else if (equal(field, "sp") || equal(field, "link")) {
        paste_register(evidence,
                       cpu_role_or_default(&evidence->cpu, *field == 's' ? ROLE_SP : ROLE_LINK),
                       number);
    } else if (equal(field, "instruction") && !*evidence->instruction) {
        Strings words =
            split(evidence->arena, copy_bytes(evidence->arena, text, strcspn(text, ";")), " \t");
        evidence->instruction = strings_join(evidence->arena, &words, " ");
    } else if (equal(field, "ending") && !evidence->ending) {
        evidence->ending = text;
    } else if (equal(field, "at")) {
        reader->dump_address = number;
    } else if (equal(field, "bytes")) {
        add_bytes(evidence, reader->dump_address, text, false);
    } else if (starts_with(field, "pc") && evidence_role(evidence, NULL, ROLE_PC, &pc)) {
        add_bytes(evidence, pc, text, equal(field, "pcword"));
    }
}

static bool is_nameless(const char *name)
{
    return !*name || equal(name, ".") ||
           starts_with_any(name, WORDS("?", "<unknown", "<anonymous", "0x", "___lldb_unnamed"));
}

static void take_part_of_frame(StackFrame *frame, const char *field, const char *text)
{
    if (equal(field, "pc"))
        frame->pc = strtoull(text, NULL, 16);
    else if (equal(field, "function") && !is_nameless(text))
        frame->function = text + (*text == '.');
    else if (equal(field, "module") && !is_nameless(text))
        frame->module = path_name(text);
    else if (equal(field, "offset"))
        frame->offset = strtoull(text, NULL, 0);
    else if (equal(field, "source") && !frame->source)
        frame->source = text;
    else if (equal(field, "generated"))
        frame->is_generated = true;
}

// A key names the groups of its pattern in turn. One that starts with "frame" begins a frame, and one
// that starts with "more" adds to the frame that began on this line or the one above.
static void apply_pattern(Reader *reader, const char *key, Pattern *pattern, const char *line)
{
    Arena *arena = reader->evidence->arena;
    Thread *stack = &reader->stack;
    Groups found;
    if (pattern_match(pattern, line, &found) != MATCH_FOUND)
        return;
    Strings fields = split(arena, key, "-");
    bool begins = equal(fields.items[0], "frame"),
         is_frame = begins || equal(fields.items[0], "more");
    size_t since = stack->frame_count ? reader->line - reader->frame_line : SIZE_MAX;
    if (begins ? !since || stack->frame_count == FRAME_LIMIT : is_frame && since > 1)
        return;
    if (begins) {
        APPEND(arena, stack->frames, stack->frame_count)->pc = 0;
        reader->frame_line = reader->line;
    }
    for (size_t i = 1; i < fields.count && i < PATTERN_GROUPS; i++) {
        if (!found.start[i])
            continue;
        const char *text = trim(group_text(arena, &found, i));
        if (is_frame)
            take_part_of_frame(&stack->frames[stack->frame_count - 1], fields.items[i], text);
        else
            take_fact(reader, fields.items[i], text);
    }
}

static bool is_frame_key(const char *key)
{
    return starts_with_any(key, WORDS("frame-", "more-"));
}

static void apply_patterns(Reader *reader)
{
    const Strings *lines = &reader->lines;
    const IniEntry *entries = &reader->ini->entries[reader->heading + 1];
    size_t count = 0;
    while (reader->heading + 1 + count < reader->ini->count && entries[count].key)
        count++;
    Pattern **patterns = arena_alloc(reader->evidence->arena, count * sizeof(Pattern *));
    for (size_t i = 0; i < count; i++)
        if (is_frame_key(entries[i].key) || starts_with(entries[i].key, "take-"))
            patterns[i] = reports_compile(reader->evidence->arena, entries[i].value);
    size_t first =
        setting(reader, "stack-from") ? find_line(lines, 0, setting(reader, "stack-from")) : 0;
    size_t end = lines->count;
    for (size_t at = 0; at < lines->count; at++) {
        bool had_frames = reader->stack.frame_count;
        reader->line = at;
        for (size_t i = 0; i < count; i++)
            if (patterns[i] && (!is_frame_key(entries[i].key) || (first <= at && at < end)))
                apply_pattern(reader, entries[i].key, patterns[i], lines->items[at]);
        if (!had_frames && reader->stack.frame_count)
            end = find_line(lines, at + 1, setting(reader, "stack-until"));
    }
}

// "RAX=0x1, RBX=0x2", "x0 0000007f x1 00000001", "r0 : 00000001" and the like.
static void read_registers(Reader *reader)
{
    Evidence *evidence = reader->evidence;
    Strings names = cpu_registers(evidence->arena, &evidence->cpu, CPU_CORE);
    for (size_t at = find_line(&reader->lines, 0, setting(reader, "registers-from"));
         at < reader->lines.count; at++) {
        Strings words = split(evidence->arena, reader->lines.items[at], " \t=:,$%");
        for (size_t i = 0; i + 1 < words.count; i++) {
            const char *value = words.items[i + 1];
            char *end;
            uint64_t number = strtoull(value, &end, 16);
            for (size_t j = 0;
                 j < names.count && !*end && (starts_with(value, "0x") || strlen(value) >= 8); j++)
                if (strcasecmp(words.items[i], names.items[j]) == 0 && *names.items[j] != '-')
                    paste_register(evidence, names.items[j], number);
        }
    }
}

static bool frame_fits(Pattern *pattern, const StackFrame *frame)
{
    return reports_fits(pattern, frame->function ? frame->function : frame->module);
}

// The first frame that is not a signal handler's: the one at the PC, or else the one after the
// trampoline that called the handler. 0 if the stack shows neither.
static size_t frame_of_fault(const Reader *reader)
{
    Pattern *trampoline = reports_common(reader->evidence, "trampoline");
    Pattern *outermost = reports_common(reader->evidence, "outermost");
    const StackFrame *frames = reader->stack.frames;
    size_t count = reader->stack.frame_count;
    uint64_t pc = 0;
    evidence_role(reader->evidence, NULL, ROLE_PC, &pc);
    for (size_t i = 0; pc && i < count; i++)
        if (frames[i].pc == pc)
            return i;
    // libc's frames with no name are also those that start a thread.
    while (count && (frame_fits(trampoline, &frames[count - 1]) ||
                     frame_fits(outermost, &frames[count - 1])))
        count--;
    for (size_t i = 0; i + 1 < count && i < HANDLER_FRAMES; i++)
        if (frame_fits(trampoline, &frames[i]))
            return i + 1;
    return 0;
}

static void leave_handler(Reader *reader)
{
    Evidence *evidence = reader->evidence;
    Thread *stack = &reader->stack, rest = {0};
    size_t first = frame_of_fault(reader);
    uint64_t pc = 0;
    bool has_pc = evidence_role(evidence, NULL, ROLE_PC, &pc);
    if (has_pc && stack->frames[first].pc != pc)
        APPEND(evidence->arena, rest.frames, rest.frame_count)->pc = pc;
    evidence->skips_handler = first > 0;
    if (!first && stack->frames->pc && stack->frames->pc != pc)
        strings_add_once(&evidence->remarks, "the first frames may be those of a signal handler");
    for (size_t i = first; i < stack->frame_count; i++)
        *APPEND(evidence->arena, rest.frames, rest.frame_count) = stack->frames[i];
    *stack = rest;
}

static bool has_frames(const Evidence *evidence)
{
    return evidence->thread_count && evidence->threads->frame_count;
}

static void take_stack(Reader *reader)
{
    Evidence *evidence = reader->evidence;
    if (!reader->stack.frame_count || (has_frames(evidence) && !setting(reader, "stack-wins")))
        return;
    if (setting(reader, "in-handler") && evidence->signal)
        leave_handler(reader);
    const StackFrame *top = reader->stack.frames;
    if (top->pc || (!top->function && !top->module && !top->source))
        paste_pc(evidence, top->pc);
    if (!evidence->thread_count)
        APPEND(evidence->arena, evidence->threads, evidence->thread_count)->id = 0;
    evidence->threads->frames = reader->stack.frames;
    evidence->threads->frame_count = reader->stack.frame_count;
}

static void read_format(Reader *reader, const char *marked)
{
    Evidence *evidence = reader->evidence;
    const char *word = setting(reader, "word");
    Groups found;
    apply_patterns(reader);
    if (setting(reader, "signal"))
        take_fact(reader, "signal", setting(reader, "signal"));
    if (setting(reader, "code"))
        take_fact(reader, "code", setting(reader, "code"));
    read_registers(reader);
    take_stack(reader);
    if (setting(reader, "cause") && !evidence->statement.cause &&
        reports_match(evidence->arena, setting(reader, "mark"), marked, &found))
        evidence->statement = reports_statement(evidence, reader->heading, marked, &found);
    if (setting(reader, "remark") && (!word || strtoul(word, NULL, 10) == evidence->cpu.word))
        strings_add_once(&evidence->remarks, setting(reader, "remark"));
    if (!evidence->next_step)
        evidence->next_step = setting(reader, "next");
}

// Any prose may name a signal, and any list may look like frames.
static bool shows_a_failure(Reader reader, bool has_failed)
{
    Evidence trial = text_blank(reader.evidence);
    has_failed = has_failed || reader.evidence->signal;
    reader.evidence = &trial;
    apply_patterns(&reader);
    if (reader.stack.frame_count)
        return has_failed || trial.signal;
    return trial.signal && (trial.has_address || trial.thread_count);
}

bool formats_read(Evidence *evidence, const Strings *lines, bool has_failed)
{
    const Ini *ini = reports_load(evidence);
    size_t skipped = lines->count > MOST_LINES ? lines->count - MOST_LINES : 0;
    Strings last = {lines->arena, lines->items + skipped, .count = lines->count - skipped};
    bool known = false;
    for (size_t i = 0; i < ini->count; i++) {
        Reader reader = {evidence, ini, i, .lines = last};
        if (!reports_is_heading(ini, i, "format"))
            continue;
        size_t marked = find_line(&last, 0, setting(&reader, "mark"));
        if (marked == last.count ||
            (setting(&reader, "last-resort") &&
             (has_frames(evidence) || !shows_a_failure(reader, has_failed))))
            continue;
        read_format(&reader, last.items[marked]);
        known = true;
    }
    return known;
}
