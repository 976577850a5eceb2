// Keeping the ledger. It is a mapped file, which needs no descriptor and outlasts a crash.
#define _DEFAULT_SOURCE
#include "ledger.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_CALLERS = 24 };

typedef struct {
    Stretch stretch;
    uint32_t number;
    _Atomic uint32_t turn; // in which it last ran
} Block;

typedef struct {
    CallStack stack;
    Traffic traffic;
    uint64_t stack_start, stack_size;
} GuestThread;

static LedgerHead *head; // NULL in a forked child, which is not followed
static _Atomic uint32_t turn = 1, module_count, site_count, block_count;
static _Thread_local GuestThread *own;

static void add_entry(EntryKind kind, uint32_t number, const void *bytes, size_t size)
{
    LedgerEntry entry = {kind, (uint16_t)((size + 7) / 8), number};
    size_t whole = sizeof entry + entry.words * (size_t)8;
    uint64_t at = atomic_fetch_add((_Atomic uint64_t *)&head->size, whole);
    if (at + whole > LEDGER_LIMIT)
        return;
    char *place = (char *)(head + 1) + at;
    if (size)
        memcpy(place + sizeof entry, bytes, size);
    memcpy(place, &entry, sizeof entry);
}

static LedgerSite locate(uint64_t address, uint32_t detail)
{
    Mapping *mapping = guest_mapping(address);
    if (!mapping || !mapping->is_program)
        return (LedgerSite){0, detail, address};
    if (!mapping->module) {
        mapping->module = ++module_count;
        add_entry(ENTRY_MODULE, mapping->module, mapping->path, strlen(mapping->path) + 1);
    }
    return (LedgerSite){mapping->module, detail, address - mapping->start + mapping->offset};
}

// Sites are logged only as generated code needs them, and only while qemu translates, which it does
// in one thread at a time.
static uint32_t log_site(uint32_t number, int depth)
{
    Site *site = site_numbered(number);
    if (number && !site->logged && depth < MOST_CALLERS) {
        LedgerSite entry = locate(site->address, log_site(site->caller, depth + 1));
        site->logged = ++site_count;
        add_entry(ENTRY_SITE, site->logged, &entry, sizeof entry);
    }
    return site->logged;
}

static void on_block(unsigned cpu, void *data)
{
    (void)cpu;
    Block *block = data;
    if (!own)
        own = allocate(sizeof *own);
    if (!head)
        return;
    if (stack_enter(&own->stack, &block->stretch))
        own->traffic.store.size = own->traffic.distance = 0;
    head->last_block = block->number;
    if (block->turn != turn) {
        block->turn = turn;
        add_entry(ENTRY_RAN, block->number, NULL, 0);
    }
}

// Most accesses are to the stack, where no code is made. A thread's first store is to its top.
static void find_stack(GuestThread *thread, uint64_t address)
{
    enum { ABOVE = 4096, BELOW = 256 << 10 };
    const Mapping *mapping = guest_mapping(address);
    uint64_t start = mapping ? mapping->start : address, end = mapping ? mapping->end : address + 1;
    thread->stack_start = address - start > BELOW ? address - BELOW : start;
    thread->stack_size = (end - address > ABOVE ? address + ABOVE : end) - thread->stack_start;
}

// qemu calls this once the access has been made.
static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *spot)
{
    (void)cpu;
    GuestThread *thread = own;
    if (!thread || !head || address - thread->stack_start < thread->stack_size)
        return;
    Access access = {address, .size = (size_t)1 << qemu_plugin_mem_size_shift(kind)};
    if (access.size > sizeof access.value)
        return;
    if (access.size == sizeof access.value)
        memcpy(&access.value, guest_bytes(address), sizeof access.value);
    else
        memcpy(&access.value, guest_bytes(address), access.size);
    if (!qemu_plugin_mem_is_store(kind))
        writers_note_load(&thread->traffic, access);
    else if (!thread->stack_size)
        find_stack(thread, address);
    else
        writers_note_store(&thread->traffic, access,
                           site_of_spot(thread->stack.frames[thread->stack.top].site, spot));
}

static LedgerInstruction describe(const QemuInstruction *instruction, const Mapping *mapping)
{
    LedgerInstruction entry = {qemu_plugin_insn_vaddr(instruction),
                               .size = (uint32_t)instruction_size(instruction)};
    size_t size = instruction_bytes(instruction, entry.bytes, sizeof entry.bytes);
    if (!writers_find(entry.address, entry.bytes, size, entry.writers) && mapping->alias)
        writers_find(entry.address - mapping->start + mapping->alias, entry.bytes, size,
                     entry.writers);
    for (size_t i = 0; i < MOST_WRITERS; i++)
        entry.writers[i] = log_site(entry.writers[i], 0);
    char *text = qemu_plugin_insn_disas(instruction);
    snprintf(entry.text, sizeof entry.text, "%s", text ? text : "");
    free(text);
    return entry;
}

static void log_block(Block *block, const QemuBlock *translated)
{
    const Stretch *stretch = &block->stretch;
    const Mapping *mapping = guest_mapping(stretch->start);
    size_t count = qemu_plugin_tb_n_insns(translated);
    block->number = ++block_count;
    if (!mapping || mapping->is_program) {
        LedgerSite entry = locate(stretch->start, (uint32_t)(stretch->end - stretch->start));
        add_entry(ENTRY_COMPILED, block->number, &entry, sizeof entry);
        return;
    }
    LedgerInstruction *entries = allocate(count * sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = describe(qemu_plugin_tb_get_insn(translated, i), mapping);
    add_entry(ENTRY_GENERATED, block->number, entries, count * sizeof *entries);
    free(entries);
}

static void translate(QemuBlock *translated)
{
    size_t count = qemu_plugin_tb_n_insns(translated);
    if (!head)
        return;
    Block *block = allocate(sizeof *block);
    Spot *spots = allocate(count * sizeof *spots);
    Stretch *stretch = &block->stretch;
    for (size_t i = 0; i < count; i++) {
        QemuInstruction *instruction = qemu_plugin_tb_get_insn(translated, i);
        size_t size = instruction_size(instruction);
        spots[i].address = qemu_plugin_insn_vaddr(instruction);
        stretch->end = spots[i].address + size;
        if (!stretch->calls)
            stretch->exit.address = spots[i].address;
        unsigned char bytes[PATTERN_LIMIT];
        // On some CPUs a call is followed by the instruction in its delay slot.
        if (i + 2 >= count && is_call(bytes, instruction_bytes(instruction, bytes, sizeof bytes)))
            stretch->calls = true;
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, 0, QEMU_LOADS_AND_STORES,
                                         &spots[i]);
    }
    stretch->start = spots->address;
    log_block(block, translated);
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, 0, block);
}

static void begun(uint32_t number)
{
    if (!head)
        return;
    turn++;
    add_entry(ENTRY_BEGIN, number, NULL, 0);
}

// Only mremap takes a page and two sizes, and gives another page.
static void returned(const SystemCall *call, int64_t result)
{
    enum { PAGE = 4096 };
    uint64_t from = guest_address(call->first), to = guest_address((uint64_t)result);
    if (head && from && to && from != to && (from | to) % PAGE == 0 && call->second >= PAGE &&
        call->third >= PAGE)
        writers_note_move(from, to, call->second < call->third ? call->second : call->third);
}

static void stop(void)
{
    head = NULL;
}

static bool start(const Arguments *arguments)
{
    head = map_new_file(argument(arguments, "ledger="), sizeof *head + LEDGER_LIMIT);
    sites_start();
    stack_start(argument(arguments, "calls="));
    pthread_atfork(NULL, NULL, stop);
    return head != NULL;
}

const Tool ledger_tool = {"ledger=", start, translate, .returned = returned, .begun = begun};
