// Which bytes the guest has written and not flushed since.
#include "audit.h"

enum {
    UNIT = 2, // the size of the shortest instruction
    PAGE = 4096,
    UNITS_A_WORD = 64,
};

typedef struct {
    _Atomic uint64_t written[PAGE / UNIT / UNITS_A_WORD];
    uint64_t last_store; // its PC
    const void *last_thread;
    uint64_t epoch; // in which `written` holds
    bool has_run;
} Page;

typedef struct Deferred {
    struct Deferred *older;
    const Block *block;
    uint64_t return_address;
} Deferred;

static _Atomic uint64_t epoch; // how often everything has been flushed
static Shadow pages;
static _Thread_local char this_thread;
static Deferred *_Atomic deferred;

static void clear(Page *page)
{
    for (size_t i = 0; i < sizeof page->written / sizeof *page->written; i++)
        page->written[i] = 0;
}

static Page *page_at(uint64_t address)
{
    Page *page = shadow_at(pages, address, PAGE, sizeof(Page));
    if (page->epoch != epoch && page->last_thread) {
        clear(page);
        page->epoch = epoch;
    }
    return page;
}

void writes_flush_all(void)
{
    epoch++;
}

static _Atomic uint64_t *word_of(Page *page, uint64_t address)
{
    return &page->written[address % PAGE / UNIT / UNITS_A_WORD];
}

static uint64_t bit_of(uint64_t address)
{
    return (uint64_t)1 << address / UNIT % UNITS_A_WORD;
}

static bool is_written(uint64_t address)
{
    return *word_of(page_at(address), address) & bit_of(address);
}

void writes_note_store(uint64_t address, size_t size, uint64_t pc)
{
    for (uint64_t at = address - address % UNIT; at < address + size; at += UNIT) {
        Page *page = page_at(at);
        if (*word_of(page, at) & bit_of(at))
            continue;
        page->epoch = epoch;
        page->last_store = pc;
        page->last_thread = &this_thread;
        *word_of(page, at) |= bit_of(at);
    }
}

void writes_flush(uint64_t start, uint64_t end, bool first_run_only)
{
    for (uint64_t at = start; at < end; at += UNIT) {
        Page *page = page_at(at);
        if (!(first_run_only && page->has_run) && *word_of(page, at) & bit_of(at))
            *word_of(page, at) &= ~bit_of(at);
    }
}

void writes_forget(uint64_t start, uint64_t end)
{
    for (uint64_t at = start; at < end; at += PAGE) {
        Page *page = page_at(at);
        if (!page->last_thread && !page->has_run)
            continue;
        clear(page);
        page->has_run = false;
    }
}

// 0 if all of it has been flushed.
static uint64_t first_written(const Block *block)
{
    for (uint64_t at = block->start; at < block->end; at += UNIT)
        if (is_written(at))
            return at;
    return 0;
}

static void report(const Block *block, uint64_t at, uint64_t return_address)
{
    log_cache(at, block->bytes + (at - block->start), block->end - at, page_at(at)->last_store,
              return_address);
}

// A thread may run code that another is patching, and is about to flush.
void writes_check_block(const Block *block, uint64_t return_address)
{
    uint64_t at = first_written(block);
    page_at(block->start)->has_run = true;
    if (!at)
        return;
    if (page_at(at)->last_thread == &this_thread) {
        report(block, at, return_address);
        return;
    }
    Deferred *entry = allocate(sizeof *entry);
    log_doubt();
    *entry = (Deferred){deferred, block, return_address};
    while (!atomic_compare_exchange_weak(&deferred, &entry->older, entry))
        continue;
}

void writes_check_deferred(void)
{
    for (const Deferred *entry = atomic_exchange(&deferred, NULL); entry; entry = entry->older) {
        uint64_t at = first_written(entry->block);
        if (at)
            report(entry->block, at, entry->return_address);
        log_settle();
    }
}

void writes_forget_deferred(void)
{
    deferred = NULL;
}
