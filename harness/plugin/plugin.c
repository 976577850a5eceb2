// Where qemu calls the plugin.
#include "plugin.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// qemu reads this once it has loaded the plugin. The versions with registers refuse the first.
int qemu_plugin_version = 1;

__attribute__((constructor)) static void choose_version(void)
{
    if (qemu_plugin_read_register)
        qemu_plugin_version = 2;
}

static const Tool *const all_tools[] = {&coverage_tool, &ledger_tool, &interrupt_tool,
#ifdef AUDIT_CPU
                                        &audit_tool,
#endif
                                        NULL};
static const Tool *tools[sizeof all_tools / sizeof(Tool *)];
static _Thread_local SystemCall own_call;

const char *argument(const Arguments *arguments, const char *name)
{
    for (int i = 0; i < arguments->count; i++)
        if (strncmp(arguments->items[i], name, strlen(name)) == 0)
            return arguments->items[i] + strlen(name);
    return "";
}

static void on_translation(uint64_t id, QemuBlock *block)
{
    (void)id;
    if (!qemu_plugin_tb_n_insns(block))
        return;
    const QemuInstruction *first = qemu_plugin_tb_get_insn(block, 0);
    if (qemu_plugin_insn_haddr(first))
        guest_base = (uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first);
    for (const Tool **tool = tools; *tool; tool++)
        (*tool)->translate(block);
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number, uint64_t first,
                           uint64_t second, uint64_t third, uint64_t fourth, uint64_t fifth,
                           uint64_t sixth, uint64_t seventh, uint64_t eighth)
{
    (void)id, (void)cpu, (void)fourth, (void)fifth, (void)sixth, (void)seventh, (void)eighth;
    own_call = (SystemCall){number, first, second, third};
    for (const Tool **tool = tools; *tool; tool++)
        if ((*tool)->call)
            (*tool)->call(&own_call);
}

// The calls have other numbers on each CPU, but one that takes descriptor 1 and gives a size is a write.
static bool prints_begin(const SystemCall *call, int64_t result, uint32_t *number)
{
    enum { TAIL_LIMIT = 32 };
    static char tail[2 * TAIL_LIMIT + 1];
    if (call->first != 1 || result <= 0 || (uint64_t)result != call->third)
        return false;
    size_t size = result < TAIL_LIMIT ? (size_t)result : TAIL_LIMIT, kept = strlen(tail);
    if (kept > TAIL_LIMIT) {
        memmove(tail, tail + kept - TAIL_LIMIT, TAIL_LIMIT);
        kept = TAIL_LIMIT;
    }
    if (!guest_read(call->second + (uint64_t)result - size, tail + kept, size))
        size = 0;
    tail[kept + size] = '\0';
    for (const char *at = tail; (at = strstr(at, "begin ")); at++) {
        char *end;
        *number = (uint32_t)strtoul(at + strlen("begin "), &end, 10);
        if (strchr(end, '\n')) {
            *tail = '\0';
            return true;
        }
    }
    return false;
}

static void on_system_return(uint64_t id, unsigned cpu, int64_t number, int64_t result)
{
    (void)id, (void)cpu, (void)number;
    // The calls have other numbers on each CPU, but one that gives a page may have mapped it.
    if (result && result % 4096 == 0)
        guest_forget_mappings((uint64_t)result, own_call.second);
    uint32_t program;
    bool has_begun = prints_begin(&own_call, result, &program);
    for (const Tool **tool = tools; *tool; tool++) {
        if (has_begun && (*tool)->begun)
            (*tool)->begun(program);
        if ((*tool)->returned)
            (*tool)->returned(&own_call, result);
    }
}

int qemu_plugin_install(uint64_t id, const void *about, int count, char **items)
{
    (void)about;
    Arguments arguments = {count, items};
    size_t used = 0;
    if (*argument(&arguments, "check="))
        close(open(argument(&arguments, "check="), O_WRONLY | O_CREAT, 0666));
    for (const Tool *const *tool = all_tools; *tool; tool++) {
        if (!*argument(&arguments, (*tool)->argument))
            continue;
        if (!(*tool)->start(&arguments))
            return 1;
        tools[used++] = *tool;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_return);
    return 0;
}
