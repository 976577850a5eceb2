#include "map.h"

#include "recorder.h"

#include <sys/param.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysctl.h>

static bool write_from_procfs(long process, FILE *to)
{
    char text[4096];
    snprintf(text, sizeof text, "/proc/%ld/maps", process);
    FILE *maps = fopen(text, "r");
    if (!maps)
        return false;
    // Old kernels give the whole of it to the first read, and nothing to the next.
    setvbuf(maps, NULL, _IOFBF, 1 << 20);
    while (fgets(text, sizeof text, maps))
        fputs(text, to);
    fclose(maps);
    return true;
}

#ifdef VM_PROC_MAP
// The kernel refuses more than a mebibyte of room.
static void write_from_sysctl(long process, FILE *to)
{
    static struct kinfo_vmentry entries[(1 << 20) / sizeof(struct kinfo_vmentry)];
    int name[] = {CTL_VM, VM_PROC, VM_PROC_MAP, (int)process, sizeof *entries};
    size_t size = sizeof entries;
    if (sysctl(name, sizeof name / sizeof *name, entries, &size, NULL, 0) != 0)
        return;
    for (size_t i = 0; i < size / sizeof *entries; i++) {
        const struct kinfo_vmentry *entry = &entries[i];
        fprintf(to, "%llx-%llx %c%c%cp %llx 00:00 0 %s\n", (unsigned long long)entry->kve_start,
                (unsigned long long)entry->kve_end, entry->kve_protection & PROT_READ ? 'r' : '-',
                entry->kve_protection & PROT_WRITE ? 'w' : '-',
                entry->kve_protection & PROT_EXEC ? 'x' : '-',
                (unsigned long long)entry->kve_offset, entry->kve_path);
    }
}
#endif

void map_write(void *tracee, FILE *to)
{
    long process = ((const Tracee *)tracee)->process;
    if (write_from_procfs(process, to))
        return;
#ifdef VM_PROC_MAP
    write_from_sysctl(process, to);
#endif
}
