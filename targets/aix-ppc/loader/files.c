// File descriptors, file status and mapped memory.
#include "aix-constants.h"
#include "bridge.h"
#include "flush.h"
#include "notes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Mirrors include/sys/stat.h.
struct aix_stat {
    uint32_t device, inode, mode;
    uint16_t links, flag;
    uint32_t user, group, special_device, size;
    struct timespec accessed, modified, changed;
    uint32_t block_size, blocks;
    uint32_t left_zero[13];
};

static const struct translation open_flags[] = {
    SAME_NAME(O_WRONLY), SAME_NAME(O_RDWR), SAME_NAME(O_NONBLOCK),
    SAME_NAME(O_APPEND), SAME_NAME(O_SYNC), SAME_NAME(O_CREAT),
    SAME_NAME(O_TRUNC),  SAME_NAME(O_EXCL), SAME_NAME(O_NOCTTY),
};

static int aix_open(const char *path, int flags, mode_t mode)
{
    return open(path, flags_to_host(open_flags, COUNT(open_flags), flags), mode);
}

static int aix_fcntl(int file, int command, int argument)
{
    switch (command) {
    case AIX_F_DUPFD:
        return fcntl(file, F_DUPFD, argument);
    case AIX_F_GETFD:
        return fcntl(file, F_GETFD);
    case AIX_F_SETFD:
        return fcntl(file, F_SETFD, argument);
    case AIX_F_SETFL:
        return fcntl(file, F_SETFL, flags_to_host(open_flags, COUNT(open_flags), argument));
    case AIX_F_GETFL: {
        int flags = fcntl(file, F_GETFL);
        return flags < 0 ? -1 : flags_to_aix(open_flags, COUNT(open_flags), flags);
    }
    default:
        needs_aix_host("this command of fcntl");
    }
}

static int status_at(int folder, const char *path, int flags, struct aix_stat *status)
{
    struct stat64 host;
    if (fstatat64(folder, path, &host, flags) != 0)
        return -1;
    *status = (struct aix_stat){
        .device = host.st_dev,
        .inode = host.st_ino,
        .mode = host.st_mode,
        .links = host.st_nlink,
        .user = host.st_uid,
        .group = host.st_gid,
        .special_device = host.st_rdev,
        .size = host.st_size,
        .accessed = host.st_atim,
        .modified = host.st_mtim,
        .changed = host.st_ctim,
        .block_size = host.st_blksize,
        .blocks = host.st_blocks,
    };
    return 0;
}

static int aix_stat(const char *path, struct aix_stat *status)
{
    return status_at(AT_FDCWD, path, 0, status);
}

static int aix_lstat(const char *path, struct aix_stat *status)
{
    return status_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status);
}

static int aix_fstat(int file, struct aix_stat *status)
{
    return status_at(file, "", AT_EMPTY_PATH, status);
}

static void *aix_mmap(void *address, size_t size, int protection, int flags, int file, long offset)
{
    static const struct translation map_flags[] = {
        SAME_NAME(MAP_SHARED),
        SAME_NAME(MAP_PRIVATE),
        SAME_NAME(MAP_ANONYMOUS),
        SAME_NAME(MAP_FIXED),
    };
    return mmap(address, size, protection, flags_to_host(map_flags, COUNT(map_flags), flags), file,
                offset);
}

static void clear_cache(char *start, char *end)
{
    flush_code(start, (size_t)(end - start));
}

static void sync_cache_range(char *start, unsigned size)
{
    flush_code(start, size);
}

const struct import file_imports[] = {
    IMPORT("__clear_cache", enter_plain, clear_cache),
    IMPORT("_sync_cache_range", enter_plain, sync_cache_range),
    BRIDGED(open),
    BRIDGED(fcntl),
    BRIDGED(stat),
    BRIDGED(lstat),
    BRIDGED(fstat),
    BRIDGED(mmap),
    DIRECT(creat),
    DIRECT(munmap),
    DIRECT(mprotect),
    DIRECT(mkdir),
    DIRECT(chmod),
    DIRECT(umask),
    DIRECT(read),
    DIRECT(write),
    DIRECT(readlink),
    DIRECT(pread),
    DIRECT(pwrite),
    DIRECT(lseek),
    DIRECT(close),
    DIRECT(dup),
    DIRECT(dup2),
    DIRECT(pipe),
    DIRECT(isatty),
    DIRECT(fsync),
    DIRECT(ftruncate),
    DIRECT(access),
    DIRECT(unlink),
    DIRECT(rmdir),
    DIRECT(chdir),
    DIRECT(link),
    DIRECT(symlink),
    DIRECT(getcwd),
    {0},
};
