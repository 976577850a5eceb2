// A journal, and then the four reports that are written from it.
#include "fuzz.h"

#include "report/formats.h"
#include "results/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Results results = {.arena = &arena, .folder = "."};
    FILE *journal = fmemopen(copy_bytes(&arena, data, size), size + !size, "r");
    FILE *nowhere = fopen("/dev/null", "w");
    if (results_parse_journal("journal.jsonl", journal, &results, &(Error){0})) {
        results_sort(&results);
        Report report = {.shown = &results};
        Sheet sheet = sheet_make(&arena, &report);
        html_write(nowhere, &sheet);
        markdown_write(nowhere, &sheet);
        junit_write(nowhere, &sheet);
        tap_write(nowhere, &sheet);
    }
    fclose(journal);
    fclose(nowhere);
    results_free(&results);
    arena_free(&arena);
    return 0;
}
