#include "base/time_credit.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 64 << 20 };

typedef struct {
    double from, to;
} Span;

int time_credit_open(const char *path)
{
    return open(path, O_RDWR | O_APPEND | O_CLOEXEC);
}

void time_credit_add(int file, double from, double to)
{
    if (file >= 0)
        write_all(file, &(Span){from, to}, sizeof(Span));
}

// A reservation is a lock, since that ends with its process. Its offset stands for its moment.
static off_t offset_of(double moment)
{
    return (off_t)(moment * 100) + 1;
}

void time_credit_reserve(int file, double since)
{
    if (file < 0)
        return;
    fcntl(file, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = offset_of(since)});
    fcntl(file, F_SETLK, &(struct flock){.l_type = F_UNLCK, .l_len = offset_of(since)});
}

void time_credit_release(int file)
{
    if (file >= 0)
        fcntl(file, F_SETLK, &(struct flock){.l_type = F_UNLCK});
}

// The earliest moment that is reserved; `now` if none before it is.
static double settled_until(const char *path, double now)
{
    int file = time_credit_open(path);
    for (;;) {
        struct flock lock = {.l_type = F_WRLCK, .l_len = offset_of(now)};
        if (file < 0 || fcntl(file, F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
            break;
        now = ((double)lock.l_start - 1) / 100;
        if (now <= 0)
            break;
    }
    close_descriptor(&file);
    return now;
}

static int compare_spans(const void *a, const void *b)
{
    double first = ((const Span *)a)->from, second = ((const Span *)b)->from;
    return (first > second) - (first < second);
}

static double credited_before(const char *path, double moment)
{
    Arena scratch = {0};
    size_t size = 0;
    const char *bytes = file_read(&scratch, path, SIZE_LIMIT, &size, &(Error){0});
    size_t count = bytes ? size / sizeof(Span) : 0;
    Span *spans = arena_alloc(&scratch, (count + 1) * sizeof *spans);
    if (count)
        memcpy(spans, bytes, count * sizeof *spans);
    qsort(spans, count, sizeof *spans, compare_spans);
    double total = 0, reached = 0;
    for (size_t i = 0; i < count; i++) {
        double from = spans[i].from > reached ? spans[i].from : reached;
        double to = spans[i].to < moment ? spans[i].to : moment;
        if (to > from) {
            total += to - from;
            reached = to;
        }
    }
    arena_free(&scratch);
    return total;
}

bool time_credit_is_overdue(const char *path, double deadline)
{
    double now = clock_now();
    if (now >= deadline + TIME_CREDIT_LIMIT)
        return true;
    double settled = settled_until(path, now);
    return settled - credited_before(path, settled) >= deadline;
}
