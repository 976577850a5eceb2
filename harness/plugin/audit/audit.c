// Where qemu calls the audit. The arguments are places=FILE, and either
// log=FILE with own-loader=0|1, own-convention=0|1, children=0|1 and red-zone=BYTES, or
// find=1 to write that file of places.
#include "audit.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// qemu 7.2 lets no plugin read registers, but its generated code keeps their address in this
// register of the host's. The probe proves that before any audit relies on it.
#if defined __x86_64__
#define STATE_REGISTER "rbp"
#elif defined __aarch64__
#define STATE_REGISTER "x19"
#endif

typedef struct {
    const char *state;
    const Flush *flush; // has just run, or is about to
    const Block *block;
    uint64_t sp, link; // as that began
    bool is_in_call;
    uint64_t first_argument;
    uint64_t last_load, last_store; // the instructions
    uint64_t stored_at;
} GuestThread;

static _Thread_local GuestThread own;
static const RegisterSource *registers;
static const char *places;
static bool is_finding, are_children_audited;

// Built with -ffixed for that register, so that it is still as the generated code had it.
static inline __attribute__((always_inline)) const char *guest_state(void)
{
    const char *state;
#if defined __x86_64__
    __asm__ volatile("mov %%" STATE_REGISTER ", %0" : "=r"(state));
#else
    __asm__ volatile("mov %0, " STATE_REGISTER : "=r"(state));
#endif
    return state;
}

static void flush_lines(uint64_t start, uint64_t end, bool first_run_only)
{
    writes_flush(start - start % CACHE_LINE, (end + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE,
                 first_run_only);
}

// qemu writes the registers back for a flush, so they are read just after it.
static void finish_flush(void)
{
    const Flush *flush = own.flush;
    uint64_t address = (uint64_t)flush->offset;
    own.flush = NULL;
    if (flush->base >= 0)
        address += general_register(own.state, flush->base);
    if (flush->index >= 0)
        address += general_register(own.state, flush->index);
    if (flush->is_total)
        writes_flush_all();
    else
        flush_lines(as_address(address), as_address(address) + 1, flush->first_run_only);
}

// After the call, its number is still in its register, and the end of its range in the second. The
// result has taken the place of the start, unless that was set before the block began.
static void follow_untold_call(const char *state, const Block *block)
{
    enum { LONGEST = 64 << 20, ASSUMED = 1 << 20 };
    if (own.is_in_call && general_register(state, CALL_NUMBER_REGISTER) == (uint64_t)FLUSH_CALL) {
        uint64_t start = own.first_argument, end = general_register(state, 1);
        if (end - start > LONGEST)
            start = end > ASSUMED ? end - ASSUMED : 0;
        if (FLUSH_RULE == (int)FLUSH_CALL_TAKES_ALL)
            writes_flush_all();
        else
            flush_lines(start, end, false);
    }
    own.is_in_call = block->ends_in_system_call;
    if (own.is_in_call)
        own.first_argument = general_register(state, 0);
}

static Arrival arrive(const char *state, const Block *block)
{
    Arrival arrival = {state, general_register(state, STACK_REGISTER), link_register(state),
                       .last_load = own.last_load};
    own.sp = arrival.sp;
    if (LINK_REGISTER == (int)LINK_IS_ON_STACK && own.block && own.last_store == own.block->last &&
        own.stored_at == own.sp && guest_word(own.sp) == own.block->end) {
        arrival.link = own.block->end;
        arrival.sp += AUDIT_WORD;
    }
    arrival.is_askew = handlers_have_misaligned(block->start, own.sp, arrival.link);
    own.link = arrival.link;
    own.block = block;
    own.last_load = own.last_store = 0;
    return arrival;
}

static void on_block(unsigned cpu, void *data)
{
    (void)cpu;
    const char *state = guest_state();
    const Block *block = data;
    own.state = state;
    // The probe sets its registers, and then has a block of its own that exits.
    if (is_finding && block->ends_in_system_call)
        registers->find(places, state);
    if (is_finding)
        return;
    if (own.flush)
        finish_flush();
    if (FLUSH_RULE >= (int)FLUSH_CALL_TAKES_END)
        follow_untold_call(state, block);
    Arrival arrival = arrive(state, block);
    calls_enter_block(block, &arrival);
}

static void on_flush_or_next(unsigned cpu, void *flush)
{
    (void)cpu;
    if (own.flush)
        finish_flush();
    own.flush = flush;
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *data)
{
    (void)cpu;
    uint64_t pc = (uintptr_t)data;
    if (!qemu_plugin_mem_is_store(access)) {
        below_check_load(&(Load){own.state, own.block, own.sp, pc, address, own.last_load == pc});
        own.last_load = pc;
        return;
    }
    own.last_store = pc;
    own.stored_at = address;
    // A probe or a fence stores what it has just loaded.
    if (own.last_load != pc)
        below_note_store(own.state, address, own.sp);
    if (FLUSH_RULE != (int)FLUSH_IS_NEEDLESS)
        writes_note_store(address, (size_t)1 << qemu_plugin_mem_size_shift(access), pc);
}

static uint32_t instruction_word(const unsigned char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return AUDIT_BIG_ENDIAN ? __builtin_bswap32(value) : value;
}

// Returns whether it is a flush.
static bool watch_instruction(QemuInstruction *instruction, Block *block, bool follows_flush)
{
    uint64_t pc = qemu_plugin_insn_vaddr(instruction);
    size_t size = instruction_size(instruction);
    unsigned char *bytes = block->bytes + (pc - block->start);
    instruction_bytes(instruction, bytes, size);
    block->ends_in_system_call = is_system_call(bytes, size);
    if (is_finding)
        return false;
    uint32_t code = size == sizeof code ? instruction_word(bytes) : 0;
    Flush flush = decode_flush(code), *kept = flush.flushes ? malloc(sizeof flush) : NULL;
    if (kept)
        *kept = flush;
    if (kept || follows_flush)
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_flush_or_next, QEMU_READS_REGISTERS,
                                               kept);
    if (reloads_toc(code))
        block->reloads_toc = true;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): qemu hands it back, and never follows it.
    void *data = (void *)(uintptr_t)pc;
    qemu_plugin_register_vcpu_mem_cb(instruction, on_access,
                                     qemu_plugin_read_register ? QEMU_READS_REGISTERS : 0,
                                     QEMU_LOADS_AND_STORES, data);
    return flush.flushes;
}

// qemu translates code afresh once it has been written to, so this is where a flush is due.
static void translate(QemuBlock *translated)
{
    size_t count = qemu_plugin_tb_n_insns(translated);
    const QemuInstruction *first = qemu_plugin_tb_get_insn(translated, 0);
    const QemuInstruction *last = qemu_plugin_tb_get_insn(translated, count - 1);
    uint64_t start = qemu_plugin_insn_vaddr(first);
    uint64_t end = qemu_plugin_insn_vaddr(last) + instruction_size(last);
    Block *block = allocate(sizeof *block + (end - start));
    block->start = start;
    block->last = qemu_plugin_insn_vaddr(last);
    block->end = end;
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, QEMU_READS_REGISTERS, block);
    bool follows_flush = false;
    for (size_t i = 0; i < count; i++)
        follows_flush =
            watch_instruction(qemu_plugin_tb_get_insn(translated, i), block, follows_flush);
    if (!is_finding && FLUSH_RULE != (int)FLUSH_IS_NEEDLESS)
        writes_check_block(block, registers == &registers_in_state && own.state
                                      ? link_register(own.state)
                                      : own.link);
}

static void on_system_call(const SystemCall *call)
{
    if (is_finding)
        return;
    handlers_note_call(call);
    if (FLUSH_RULE == (int)FLUSH_CALL_TAKES_SIZE && call->number == FLUSH_CALL)
        flush_lines(as_address(call->first), as_address(call->first) + as_address(call->second),
                    false);
    if (call->number == EXIT_CALL || call->number == EXEC_CALL)
        writes_check_deferred();
    if (call->number == EXEC_CALL && !are_children_audited)
        log_doubt();
}

static void on_system_return(const SystemCall *call, int64_t result)
{
    // It returns only if it has failed.
    if (call->number == EXEC_CALL && !is_finding && !are_children_audited)
        log_settle();
    uint64_t start = as_address((uint64_t)result);
    bool worked = start % 4096 == 0;
    if (!is_finding && is_mapping_call(call->number) && worked)
        writes_forget(start, start + as_address(call->second));
}

static bool start(const Arguments *arguments)
{
    places = strdup(argument(arguments, "places="));
    is_finding = *argument(arguments, "find=") == '1';
    are_children_audited = *argument(arguments, "children=") == '1';
    bool has_own_convention = *argument(arguments, "own-convention=") == '1';
    below_start(strtoull(argument(arguments, "red-zone="), NULL, 10), has_own_convention);
    calls_start(has_own_convention);
    registers = registers_choose();
    // What the parent has put off is the parent's to settle.
    pthread_atfork(NULL, NULL, writes_forget_deferred);
    if (is_finding)
        return true;
    bool has_own_loader = *argument(arguments, "own-loader=") == '1';
    return registers->start(places) && log_open(argument(arguments, "log="), has_own_loader);
}

const Tool audit_tool = {"places=", start, translate, on_system_call, on_system_return};
