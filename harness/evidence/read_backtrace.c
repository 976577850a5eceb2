#include "evidence/read_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 1000, THREAD_LIMIT = 256, CHUNK_LIMIT = 20000 };
// How many lines a frame, and the sentence that names the signal, may be wrapped over.
enum { FRAME_LINES = 12, SIGNAL_LINES = 4 };

typedef struct {
    Thread thread;
    long next;       // the lowest frame number that is not a repeat
    bool in_handler; // its frames are those below a signal handler's
} Stack;

typedef struct {
    Evidence *evidence;
    Stack *stacks;
    size_t count;
    long stopped;       // gdb's number for the thread that got the signal
    Stack stop;         // the one frame that gdb prints on stopping
    uint64_t dump_next; // where the last line of an x/ dump ended; 0 after any other line
} Session;

static bool starts_frame(const char *line)
{
    size_t digits = *line == '#' ? strspn(line + 1, "0123456789") : 0;
    return digits && digits < 9 && (!line[digits + 1] || isspace((unsigned char)line[digits + 1]));
}

static bool frame_is_whole(const char *text)
{
    const char *open = strstr(text, " (");
    long depth = 0;
    for (const char *at = open; at && *at; at++)
        depth += (*at == '(') - (*at == ')');
    return strstr(text, "called>") ||
           (open && depth <= 0 && !ends_with(text, " at") && !ends_with(text, " from"));
}

// Takes up the lines over which gdb or a mail client has spread a frame.
static const char *join_frame(Arena *arena, const Strings *lines, size_t *index)
{
    const char *text = lines->items[*index];
    for (int joined = 0; joined < FRAME_LINES && *index + 1 < lines->count; joined++) {
        const char *next = lines->items[*index + 1];
        bool is_place = (starts_with(next, "at ") || starts_with(next, "from ") ||
                         equal(next, "at") || equal(next, "from")) &&
                        !strstr(text, ") at ") && !strstr(text, ") from ");
        if (starts_frame(next) || starts_with(next, "(gdb)") || (frame_is_whole(text) && !is_place))
            break;
        text = *next ? format(arena, "%s %s", text, next) : text;
        ++*index;
    }
    return text;
}

// "0x10000534 in main (argc=1) at x.c:3", "main () at x.c:3" or "0x7c0802a4 in ?? () from x.so"
static bool parse_frame(Arena *arena, const char *text, StackFrame *frame)
{
    // gdb marks a return address from which it has removed a pointer's signature.
    const char *mark = strstr(text, " [PAC]");
    if (mark)
        text = format(arena, "%.*s%s", (int)(mark - text), text, mark + strlen(" [PAC]"));
    Strings words = split(arena, text, " \t");
    *frame = (StackFrame){0};
    bool has_pc = false;
    if (words.count > 2 && equal(words.items[1], "in"))
        has_pc = parse_address(words.items[0], &frame->pc);
    const char *name = strings_join(arena, &words, " ");
    name = has_pc ? text_after(name, " in ") : name;
    const char *open = strstr(name, " ("), *close = strrchr(name, ')');
    if (!has_pc && (!open || !close || starts_with(name, "0x") || starts_with(name, "?") ||
                    !(strstr(close, ") at ") || strstr(close, ") from "))))
        return false;
    // AIX's gdb shows the dot that tells a function's code from its descriptor.
    name += *name == '.';
    if (*name != '?')
        frame->function =
            copy_bytes(arena, name, open > name ? (size_t)(open - name) : strlen(name));
    const char *source = text_after(name, ") at "), *module = text_after(name, ") from ");
    frame->source = source ? source : module;
    return true;
}

static void read_frame(Session *session, const char *text)
{
    Arena *arena = session->evidence->arena;
    Stack *stack = &session->stacks[session->count - 1];
    char *rest;
    long number = strtol(text + 1, &rest, 10);
    StackFrame frame;
    if (number < stack->next || stack->thread.frame_count == FRAME_LIMIT)
        return;
    if (strstr(rest, "<signal handler called>")) {
        *stack = (Stack){{.id = stack->thread.id}, number + 1, true};
        return;
    }
    if (!stack->next && number)
        return;
    if (!parse_frame(arena, rest, &frame))
        return;
    *APPEND(arena, stack->thread.frames, stack->thread.frame_count) = frame;
    stack->next = number + 1;
}

// "0x20000400 <code+8>:  0x7c0802a6  0x90010008", or the wrapped rest of such a line.
static void read_dump(Session *session, const char *line)
{
    Evidence *evidence = session->evidence;
    const char *colon = starts_with(line, "0x") ? strrchr(line, ':') : NULL;
    uint64_t address = colon ? strtoull(line, NULL, 16) : session->dump_next, value;
    Strings words = split(evidence->arena, colon ? colon + 1 : line, " \t");
    Text bytes = {.arena = evidence->arena};
    for (size_t i = 0; i < words.count && parse_address(words.items[i], &value); i++) {
        size_t digits = strlen(words.items[i]) - 2, size = digits / 2;
        if (digits < 2 || digits & (digits - 1) || digits + 2 != strlen(words.items[0]))
            break;
        for (size_t j = 0; j < size; j++)
            text_add_char(&bytes,
                          (char)(value >> 8 * (evidence->cpu.big_endian ? size - 1 - j : j)));
    }
    session->dump_next = address && (colon || bytes.size) ? address + bytes.size : 0;
    if (address && bytes.size && evidence->chunk_count < CHUNK_LIMIT)
        *APPEND(evidence->arena, evidence->memory, evidence->chunk_count) =
            (Chunk){address, bytes.size, (unsigned char *)bytes.bytes};
}

// A program that was interrupted, or that stopped at a breakpoint, has not faulted.
static void read_signal(Session *session, const Strings *lines, size_t index)
{
    Evidence *evidence = session->evidence;
    const char *line = lines->items[index], *rest = NULL;
    if (strstr(line, "received") || strstr(line, "terminated")) {
        Strings wrapped = {evidence->arena, lines->items + index, lines->count - index, 0};
        wrapped.count = wrapped.count < SIGNAL_LINES ? wrapped.count : SIGNAL_LINES;
        const char *sentence = strings_join(evidence->arena, &wrapped, " ");
        rest = text_after(sentence, "received signal");
        rest = rest ? rest : text_after(sentence, "terminated with signal");
    }
    const char *name = rest ? signal_spelt(evidence->arena, rest) : NULL;
    if (name && starts_with(line, "Thread "))
        session->stopped = strtol(line + strlen("Thread "), NULL, 10);
    if (name)
        evidence->signal = equal(name, "SIGINT") ? NULL : name;
    if ((rest = text_after(line, "Current thread is ")))
        session->stopped = strtol(rest, NULL, 10);
    rest = text_after(line, "si_addr = 0x");
    const char *command = index ? lines->items[index - 1] : "";
    if (*line == '$' && (strstr(command, "si_addr") || !starts_with(command, "(gdb)")) && !rest)
        rest = text_after(line, " = (void *) 0x");
    if (rest) {
        evidence->has_address = true;
        evidence->address = strtoull(rest, NULL, 16);
    }
}

static void read_stop(Session *session, const char *line)
{
    Arena *arena = session->evidence->arena;
    StackFrame frame;
    if (!parse_frame(arena, line, &frame))
        return;
    session->stop = (Stack){0};
    *APPEND(arena, session->stop.thread.frames, session->stop.thread.frame_count) = frame;
}

static void read_line(Session *session, const Strings *lines, size_t *index)
{
    Arena *arena = session->evidence->arena;
    const char *line = lines->items[*index];
    read_signal(session, lines, *index);
    if (starts_frame(line)) {
        read_frame(session, join_frame(arena, lines, index));
    } else if (starts_with(line, "Thread ") && strchr(line, '(') && !strstr(line, " received ") &&
               session->count < THREAD_LIMIT) {
        APPEND(arena, session->stacks, session->count)->thread.id =
            strtol(line + strlen("Thread "), NULL, 10);
    } else if (starts_with(line, "0x") && strstr(line, " in ") && session->evidence->signal) {
        read_stop(session, line);
    }
    if (starts_with(line, "0x"))
        read_dump(session, line);
    else
        session->dump_next = 0;
}

// The first stack has no heading, and so is the current thread's. Elsewhere a handler may be no
// more than a collector's, in a thread that it has suspended.
static int rank_of(const Session *session, const Stack *stack)
{
    if (stack == session->stacks)
        return 5;
    if (session->stopped && stack->thread.id == session->stopped)
        return 4;
    return stack->in_handler ? 3 : 1;
}

static const Stack *faulting_stack(const Session *session)
{
    const Stack *best = &session->stop;
    int best_rank = best->thread.frame_count ? 2 : 0;
    for (EACH(const Stack, stack, session->stacks, session->count)) {
        int rank = rank_of(session, stack);
        if (stack->thread.frame_count && rank >= best_rank) {
            best = stack;
            best_rank = rank;
        }
    }
    return best;
}

static void read_registers(Evidence *evidence, const Strings *lines)
{
    Strings names = cpu_registers(evidence->arena, &evidence->cpu, CPU_CORE);
    uint64_t value;
    for (size_t i = 0; i < lines->count; i++) {
        Strings words = split(evidence->arena, lines->items[i], " \t");
        if (words.count < 2)
            continue;
        if (!parse_address(words.items[1], &value))
            continue;
        // gdb has this name for the PC of every CPU.
        if (equal(words.items[0], "pc"))
            paste_pc(evidence, value);
        else if (strings_have(&names, words.items[0]))
            paste_register(evidence, words.items[0], value);
    }
}

bool backtrace_read(Evidence *evidence, const Strings *lines)
{
    Session session = {.evidence = evidence};
    APPEND(evidence->arena, session.stacks, session.count)->next = 0;
    for (size_t i = 0; i < lines->count; i++)
        read_line(&session, lines, &i);
    const Stack *stack = faulting_stack(&session);
    StackFrame *top = stack->thread.frames;
    if (!stack->thread.frame_count)
        return false;
    *APPEND(evidence->arena, evidence->threads, evidence->thread_count) = stack->thread;
    if (top->pc || !top->function)
        paste_pc(evidence, top->pc);
    // In a handler, the registers that gdb shows are the handler's.
    if (!stack->in_handler)
        read_registers(evidence, lines);
    evidence_role(evidence, NULL, ROLE_PC, &top->pc);
    // Likewise the abort is the handler's, and the text does not say which signal it handled.
    if (stack->in_handler && equal(evidence->signal, "SIGABRT")) {
        evidence->ending = evidence->signal;
        evidence->signal = NULL;
    }
    for (const Stack *other = session.stacks;
         !evidence->signal && !stack->in_handler && !session.stacks->thread.frame_count &&
         other < session.stacks + session.count;
         other++)
        if (other != stack && other->thread.frame_count)
            *APPEND(evidence->arena, evidence->threads, evidence->thread_count) = other->thread;
    return true;
}
