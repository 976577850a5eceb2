// The part of qemu's interface for TCG plugins that the plugin uses. Debian ships no
// header for it.
#ifndef PLUGIN_QEMU_H
#define PLUGIN_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct QemuBlock QemuBlock;
typedef struct QemuInstruction QemuInstruction;

enum { QEMU_READS_REGISTERS = 1, QEMU_LOADS_AND_STORES = 3 };

typedef void QemuRan(unsigned cpu, void *data);
typedef void QemuAccessed(unsigned cpu, uint32_t access, uint64_t address, void *data);
typedef void QemuCalled(uint64_t id, unsigned cpu, int64_t number, uint64_t first, uint64_t second,
                        uint64_t third, uint64_t fourth, uint64_t fifth, uint64_t sixth,
                        uint64_t seventh, uint64_t eighth);
typedef void QemuReturned(uint64_t id, unsigned cpu, int64_t number, int64_t result);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*translated)(uint64_t, QemuBlock *));
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, QemuCalled *called);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id, QemuReturned *returned);
void qemu_plugin_register_vcpu_tb_exec_cb(QemuBlock *block, QemuRan *ran, int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(QemuInstruction *instruction, QemuRan *ran, int flags,
                                            void *data);
void qemu_plugin_register_vcpu_mem_cb(QemuInstruction *instruction, QemuAccessed *accessed,
                                      int flags, int kinds, void *data);

size_t qemu_plugin_tb_n_insns(const QemuBlock *block);
QemuInstruction *qemu_plugin_tb_get_insn(const QemuBlock *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const QemuInstruction *instruction);
void *qemu_plugin_insn_haddr(const QemuInstruction *instruction);
size_t qemu_plugin_insn_size(const QemuInstruction *instruction);
char *qemu_plugin_insn_disas(const QemuInstruction *instruction); // to be freed
bool qemu_plugin_mem_is_store(uint32_t access);
unsigned qemu_plugin_mem_size_shift(uint32_t access);

// Only qemu 9 and later have these. The arrays are GLib's, which qemu has loaded.
typedef struct {
    void *handle;
    const char *name, *feature;
} QemuRegister;

typedef struct {
    void *items;
    unsigned count;
} QemuArray;

#define IN_NEWER_QEMU __attribute__((weak))
IN_NEWER_QEMU QemuArray *qemu_plugin_get_registers(void);
IN_NEWER_QEMU int qemu_plugin_read_register(void *handle, QemuArray *bytes); // adds to them
IN_NEWER_QEMU QemuArray *g_byte_array_new(void);

int qemu_plugin_install(uint64_t id, const void *about, int count, char **arguments);

#endif
