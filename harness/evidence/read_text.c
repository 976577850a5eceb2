#include "evidence/read_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LIMIT = 4096 };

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
    static const char *const described[][2] = {{"Segmentation fault", "SIGSEGV"},
                                               {"Bus error", "SIGBUS"},
                                               {"Illegal instr", "SIGILL"},
                                               {"Arithmetic exc", "SIGFPE"},
                                               {"Floating", "SIGFPE"},
                                               {"Abort", "SIGABRT"},
                                               {"IOT/Abort", "SIGABRT"},
                                               {"Segmentation Fault", "SIGSEGV"},
                                               {"Bus Error", "SIGBUS"},
                                               {"Trace/", "SIGTRAP"}};
    text = skip_space(text);
    if (starts_with(text, "SIG"))
        return copy_bytes(arena, text, strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"));
    text += strspn(text, "0123456789, (");
    for (size_t i = 0; i < COUNT(described); i++)
        if (starts_with(text, described[i][0]))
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

static Strings unquoted_lines(Arena *arena, char *text)
{
    Strings lines = {.arena = arena};
    for (char *line; (line = next_line(&text));) {
        line += strspn(line, "> \t");
        line[strnlen(line, LINE_LIMIT)] = '\0';
        strings_add(&lines, trim(line));
    }
    return lines;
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
    Strings lines = unquoted_lines(evidence->arena, plain_text(evidence->arena, bytes, size));
    formats_strip_prefixes(evidence, &lines);
    bool known = backtrace_read(evidence, &lines);
    if (mono_report_read(evidence, &lines))
        known = true;
    if (formats_read(evidence, &lines))
        known = true;
    if (known && !evidence->next_step)
        evidence->next_step =
            "in gdb, at the fault, run `bt`, `x/4i $pc`, `info registers` and `p "
            "$_siginfo._sifields._sigfault.si_addr`; or give `bringup explain` the core";
    // What a trace quotes is not what the program said.
    if (known)
        evidence->output = strings_join(evidence->arena, &lines, "\n");
    if (trace_read(evidence, &lines))
        known = true;
    if (!known)
        return fail(error, "it is not a core file, a gdb backtrace, a Mono crash report or a "
                           "system-call trace, nor any other report that docs/causes.md lists, or "
                           "too little of one is left");
    return true;
}
