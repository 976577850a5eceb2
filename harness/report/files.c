#include "report/files.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "report/formats.h"

static const struct {
    const char *name;
    void (*write)(FILE *out, const Sheet *sheet);
} formats[] = {
    {"matrix.html", html_write},
    {"matrix.md", markdown_write},
    {"junit.xml", junit_write},
    {"results.tap", tap_write},
};

bool report_write_files(const Report *report, const char *folder, Error *error)
{
    Arena arena = {0};
    Sheet sheet = sheet_make(&arena, report);
    bool written = folder_make(folder, error);
    for (size_t i = 0; written && i < COUNT(formats); i++) {
        WholeFile file;
        written = whole_file_open(&arena, &file, path_join(&arena, folder, formats[i].name), error);
        if (written) {
            formats[i].write(file.stream, &sheet);
            written = whole_file_commit(&file, error);
        }
    }
    arena_free(&arena);
    return written;
}
