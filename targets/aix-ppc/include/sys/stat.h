#ifndef _H_SYS_STAT
#define _H_SYS_STAT

#include <sys/types.h>

#define S_IFMT 0170000
#define S_IFREG 0100000
#define S_IFDIR 0040000
#define S_IFCHR 0020000
#define S_IFIFO 0010000
#define S_IFLNK 0120000
#define S_IRWXU 0700
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IXUSR 0100
#define S_IRWXG 070
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IXGRP 010
#define S_IRWXO 07
#define S_IROTH 04
#define S_IWOTH 02
#define S_IXOTH 01
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#define S_ISCHR(mode) (((mode)&S_IFMT) == S_IFCHR)
#define S_ISFIFO(mode) (((mode)&S_IFMT) == S_IFIFO)
#define S_ISLNK(mode) (((mode)&S_IFMT) == S_IFLNK)

struct stat {
    dev_t st_dev;
    ino_t st_ino;
    mode_t st_mode;
    nlink_t st_nlink;
    ushort_t st_flag;
    uid_t st_uid;
    gid_t st_gid;
    dev_t st_rdev;
    off_t st_size;
    time_t st_atime;
    int st_spare1;
    time_t st_mtime;
    int st_spare2;
    time_t st_ctime;
    int st_spare3;
    blksize_t st_blksize;
    blkcnt_t st_blocks;
    int st_vfstype;
    unsigned st_vfs, st_type, st_gen, st_reserved[9];
};

int stat(const char *, struct stat *), lstat(const char *, struct stat *),
    fstat(int, struct stat *);
int mkdir(const char *, mode_t), chmod(const char *, mode_t);
mode_t umask(mode_t);

#endif
