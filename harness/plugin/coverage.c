// Coverage. qemu translates a block only when it is about to run it, so that is the time to mark it,
// and nothing is added to the code that runs.
#define _DEFAULT_SOURCE
#include "coverage_map.h"
#include "plugin.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *folder;
static _Atomic int64_t program = -1;

static bool start(const Arguments *arguments)
{
    folder = strdup(argument(arguments, "coverage="));
    return folder != NULL;
}

static int open_in_folder(const char *name)
{
    char path[2 * sizeof(CoverageMap)];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

// MAP_FAILED if there is none. A program that has been removed since it started needs none.
static CoverageMap *open_map(const char *path)
{
    struct stat status;
    char name[80];
    if (stat(path, &status) != 0)
        return MAP_FAILED;
    snprintf(name, sizeof name, "%jx-%jx-%jx-%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino, (uintmax_t)status.st_size,
             (uintmax_t)coverage_time(&status));
    size_t size = sizeof(CoverageMap) + (size_t)status.st_size / 8 + 1;
    int file = open_in_folder(name);
    CoverageMap *map = posix_fallocate(file, 0, (off_t)size) == 0
                           ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                           : MAP_FAILED;
    close(file);
    if (map == MAP_FAILED) {
        close(open_in_folder(COVERAGE_LOST));
        return map;
    }
    memcpy(map->path, path, strnlen(path, sizeof map->path - 1));
    map->size = status.st_size;
    map->changed = coverage_time(&status);
    return map;
}

static void begun(uint32_t number)
{
    program = number;
}

static void note_first(uint64_t offset, const char *path)
{
    int file = program < 0 ? -1 : open(COVERAGE_FIRSTS, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return;
    dprintf(file, "%jd %ju %s\n", (intmax_t)program, (uintmax_t)offset, path);
    close(file);
}

static void translate(QemuBlock *block)
{
    const QemuInstruction *last = qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);
    uint64_t first = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, 0));
    uint64_t size = qemu_plugin_insn_vaddr(last) + instruction_size(last) - first;
    Mapping *mapping = guest_mapping(first);
    if (!mapping || !mapping->is_program)
        return;
    if (!mapping->coverage)
        mapping->coverage = open_map(mapping->path);
    CoverageMap *map = mapping->coverage;
    uint64_t offset = first - mapping->start + mapping->offset;
    bool is_first = false;
    for (uint64_t at = offset; map != MAP_FAILED && at < offset + size && at < (uint64_t)map->size;
         at++)
        if (!(map->ran[at / 8] >> at % 8 & 1)) {
            atomic_fetch_or((_Atomic unsigned char *)&map->ran[at / 8], 1 << at % 8);
            is_first = true;
        }
    if (is_first)
        note_first(offset, mapping->path);
}

const Tool coverage_tool = {"coverage=", start, .translate = translate, .begun = begun};
