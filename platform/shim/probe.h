// With -DSHIM_PROBE, the shim prints the registers and the stack at each call and each return, and
// then changes some of them. harness/abi/snapshot.c reads what it prints. The variable SHIM_PROBE
// has the order:
//
//   STACK-BYTES [CALL IS-RETURN CHANGE...]
//
// A change is a bank (g, r or s), an offset in it, a colon, and the bytes to put there, in hex.
#include <stdlib.h>

#ifndef SHIM_SINGLES
#define SHIM_SINGLES 0
#endif

enum { PROBE_MOST_CHANGED = 1024 };

static struct {
    unsigned long calls;
    size_t changed;
    unsigned char *places[PROBE_MOST_CHANGED], former[PROBE_MOST_CHANGED]; // on the stack
} probe;

static void probe_print(char bank, int number, const char *name, int is_numbered, const void *bytes,
                        size_t size)
{
    printf("held %c %d %s", bank, number, name);
    if (is_numbered)
        printf("%d", number);
    printf(" ");
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)bytes)[i]);
    printf("\n");
}

static void probe_show(struct shim_registers *registers, int is_return, size_t stack_size)
{
    static const char *const names[32] = SHIM_GENERAL_NAMES;
    static const uint16_t one = 1;
    uint32_t general = is_return ? shim_general.scratch : 0;
    for (int i = 0; !is_return && shim_arguments[i] >= 0; i++)
        general |= 1U << shim_arguments[i];
    printf("snapshot %s %lu %d %d %d %llx\n", is_return ? "return" : "call", probe.calls,
           (int)sizeof(uintptr_t), !*(const char *)&one, SHIM_SINGLES,
           (unsigned long long)(uintptr_t)shim.stack);
    for (int i = 0; i < 32; i++) {
        if (general >> i & 1)
            probe_print('g', i, names[names[1] ? i : 0], !names[1], &registers->general[i],
                        sizeof(uintptr_t));
        if (shim_real.scratch >> i & 1)
            probe_print('r', i, SHIM_REAL_PREFIX, 1, &registers->real[i], sizeof(uint64_t));
    }
    if (!is_return)
        probe_print('s', 0, "stack", 0, shim.stack, stack_size);
    fflush(stdout);
}

static void probe_change(struct shim_registers *registers, char *order)
{
    while (*order == ' ') {
        char bank = order[1];
        unsigned char *at = (unsigned char *)shim.stack;
        if (bank != 's')
            at = bank == 'g' ? (unsigned char *)registers->general
                             : (unsigned char *)registers->real;
        at += strtoul(order + 2, &order, 10);
        for (order++; *order > ' ' && probe.changed < PROBE_MOST_CHANGED; order += 2, at++) {
            char digits[] = {order[0], order[1], 0};
            if (bank == 's') {
                probe.places[probe.changed] = at;
                probe.former[probe.changed++] = *at;
            }
            *at = (unsigned char)strtoul(digits, NULL, 16);
        }
    }
}

// Some of the stack is the caller's own, so it gets that back.
static void shim_probe(struct shim_registers *registers, int is_return)
{
    char *order = getenv("SHIM_PROBE");
    while (probe.changed) {
        probe.changed--;
        *probe.places[probe.changed] = probe.former[probe.changed];
    }
    probe.calls += !is_return;
    if (!order)
        return;
    probe_show(registers, is_return, strtoul(order, &order, 10));
    if (strtoul(order, &order, 10) == probe.calls && strtol(order, &order, 10) == is_return)
        probe_change(registers, order);
}
