#include "evidence/read_text.h"

#include "evidence/read_words.h"
#include "evidence/reports.h"
#include "evidence/unwrap.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *text_after(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    return at ? at + strlen(mark) : NULL;
}

bool parse_address(const char *word, uint64_t *value)
{
    size_t digits = starts_with(word, "0x") ? strspn(word + 2, "0123456789abcdefABCDEF") : 0;
    *value = digits ? strtoull(word, NULL, 16) : 0;
    return digits && digits <= 2 * sizeof *value && !word[2 + digits];
}

// A signal's number depends on the system, and its description hardly does.
const char *signal_spelt(Arena *arena, const char *text)
{
    static const char *const described[][2] = {
        {"Segmentation", "SIGSEGV"}, {"Segfault", "SIGSEGV"},      {"Bus error", "SIGBUS"},
        {"Illegal instr", "SIGILL"}, {"Arithmetic exc", "SIGFPE"}, {"Floating", "SIGFPE"},
        {"Abort", "SIGABRT"},        {"IOT/Abort", "SIGABRT"},     {"Trace/", "SIGTRAP"}};
    text = skip_space(text);
    if (starts_with(text, "SIG"))
        return copy_bytes(arena, text, strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"));
    text += strspn(text, "0123456789, (");
    for (size_t i = 0; i < COUNT(described); i++)
        if (strncasecmp(text, described[i][0], strlen(described[i][0])) == 0)
            return described[i][1];
    return NULL;
}

void paste_register(Evidence *evidence, const char *name, uint64_t value)
{
    if (evidence_register(evidence, NULL, name, &(uint64_t){0}))
        return;
    Thread *thread = evidence->thread_count
                         ? evidence->threads
                         : APPEND(evidence->arena, evidence->threads, evidence->thread_count);
    *APPEND(evidence->arena, thread->registers, thread->register_count) = (Register){name, value};
}

void paste_pc(Evidence *evidence, uint64_t value)
{
    paste_register(evidence, cpu_role_or_default(&evidence->cpu, ROLE_PC), value);
}

// Less a terminal's colours, and with a web page's no-break spaces made plain.
static char *plain_text(Arena *arena, const char *bytes, size_t size)
{
    char *text = copy_bytes(arena, bytes, size), *out = text;
    for (const char *at = starts_with(text, "\xef\xbb\xbf") ? text + 3 : text; *at; at++) {
        size_t colour = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;?") : 0;
        if (colour && isalpha((unsigned char)at[colour])) {
            at += colour;
        } else if (at[0] == '\xc2' && at[1] == '\xa0') {
            *out++ = ' ';
            at++;
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    return text;
}

Evidence text_blank(Evidence *evidence)
{
    Strings none = {.arena = evidence->arena};
    Evidence blank = {evidence->arena,    evidence->settings,
                      evidence->features, evidence->route,
                      evidence->cpu,      .output = "",
                      .instruction = "",  .reports = *reports_load(evidence)};
    blank.argv = blank.remarks = blank.remote_files = blank.faults_taken = none;
    return blank;
}

static bool read_lines(Evidence *evidence, const Strings *lines)
{
    evidence->is_pasted = true;
    evidence->output = strings_join(evidence->arena, lines, "\n");
    bool known = backtrace_read(evidence, lines);
    known |= mono_report_read(evidence, lines);
    Evidence worded = *evidence;
    words_read(&worded);
    known |= formats_read(evidence, lines, worded.assertion);
    words_read(evidence);
    known |= evidence->assertion || evidence->statement.cause;
    if (known && !evidence->next_step)
        evidence->next_step =
            "in gdb, at the fault, run `bt`, `x/4i $pc`, `info registers` and `p "
            "$_siginfo._sifields._sigfault.si_addr`; or give `bringup explain` the core";
    // What a trace quotes is not what the program said.
    if (!known)
        evidence->output = "";
    known |= trace_read(evidence, lines);
    evidence_check_address(evidence);
    if (evidence->thread_count && evidence->threads->frame_count && !evidence->threads->frames->pc)
        evidence_role(evidence, NULL, ROLE_PC, &evidence->threads->frames->pc);
    if (!evidence->signal && !evidence->ending)
        evidence->ending = evidence->assertion;
    return known;
}

static bool is_whole(const char *sentence)
{
    long depth = 0;
    for (const char *at = sentence; *at; at++)
        depth += (*at == '(') - (*at == ')');
    return !depth && *sentence && !strchr(":,=&|", sentence[strlen(sentence) - 1]);
}

// How much the lines tell when they are laid out so. What a report says outright counts most.
static size_t count_facts(Evidence *evidence, const Layout *layout)
{
    enum { OUTRIGHT = 10 };
    Evidence trial = text_blank(evidence);
    size_t facts = read_lines(&trial, &layout->lines);
    facts += (size_t)OUTRIGHT * ((trial.signal != NULL) + (trial.assertion != NULL) +
                                 (trial.statement.cause != NULL) + trial.statement.is_asserted);
    facts += (size_t)trial.has_address + trial.has_code + (*trial.instruction != '\0');
    facts += (size_t)trial.statement.is_particular + (trial.assertion && is_whole(trial.assertion));
    facts += trial.lookup_count + trial.failed_call_count;
    // A reading that cannot tell the fault's frames from a handler's has more, and is no better.
    facts += trial.skips_handler ? 4 * OUTRIGHT : 0;
    for (EACH(const Chunk, chunk, trial.memory, trial.chunk_count))
        facts += chunk->size / sizeof(uint32_t);
    if (!trial.thread_count)
        return facts;
    for (EACH(const StackFrame, frame, trial.threads->frames, trial.threads->frame_count))
        facts += (size_t)(frame->pc != 0) + (frame->function != NULL) + (frame->module != NULL) +
                 (frame->source != NULL) + (frame->offset != 0);
    return facts + trial.threads->register_count;
}

static const Layout *most_telling(Evidence *evidence, const Layout *layouts, size_t count)
{
    const Layout *best = layouts;
    size_t most = 0;
    for (size_t i = 0; i < count && count > 1; i++) {
        size_t facts = count_facts(evidence, &layouts[i]);
        if (facts > most || (facts == most && layouts[i].is_likely)) {
            best = &layouts[i];
            most = facts;
        }
    }
    return best;
}

// A 64-bit kernel or debugger may give a 32-bit address its sign.
static void check_word_size(Evidence *evidence)
{
    uint64_t widest = evidence->has_address ? evidence->address : 0, pc = 0;
    evidence_role(evidence, NULL, ROLE_PC, &pc);
    widest = pc > widest ? pc : widest;
    for (size_t i = 0; evidence->thread_count && i < evidence->threads->frame_count; i++)
        if (evidence->threads->frames[i].pc > widest)
            widest = evidence->threads->frames[i].pc;
    if (evidence->cpu.word == 4 && widest >> 32 && widest >> 32 != UINT32_MAX)
        strings_add(&evidence->remarks,
                    format(evidence->arena,
                           "warning: addresses such as 0x%" PRIx64 " have 64 bits, and this "
                           "target's have 32; check -t",
                           widest));
}

bool text_read(Evidence *evidence, const char *bytes, size_t size, Error *error)
{
    if (!size)
        return fail(error, "it is empty");
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return fail(error, "it is UTF-16; save it as UTF-8");
    if (memchr(bytes, '\0', size))
        return fail(
            error,
            "it is neither text nor an ELF core; unpack it if it is compressed, and "
            "for another system's core give gdb's backtrace, or dbx's `where` and `registers`");
    Layout layouts[MOST_LAYOUTS];
    size_t count = unwrap(evidence, plain_text(evidence->arena, bytes, size), layouts);
    if (!read_lines(evidence, &most_telling(evidence, layouts, count)->lines))
        return fail(error, "it is not a core file, a system-call trace, a text with a signal and "
                           "frames, nor any other report that docs/causes.md lists, or too little "
                           "of one is left");
    check_word_size(evidence);
    return true;
}
