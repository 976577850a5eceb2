#include "abi/case_writer.h"

#include "abi/speller.h"
#include "base/shell.h"
#include "sweep/comment.h"
#include "sweep/template.h"

#include <string.h>

typedef struct {
    const AbiLanguage *language;
    Checks checks;
    bool is_batch;
    const char *native_flags;
} Request;

static void add_native_side(Text *whole, const Request *request)
{
    const LanguageFolder *language = &request->language->own;
    const LanguageFolder *c = &request->language->c;
    Arena *arena = whole->arena;
    text_add(whole, commented(arena, language, "\nC's side:"));
    text_add(whole, commented_c(arena, language,
                                abi_spell(arena, language, c, c->frame, request->checks,
                                          request->is_batch)));
    if (language->native_frame)
        text_add(whole, commented_c(arena, language,
                                    abi_spell(arena, language, language, language->native_frame,
                                              request->checks, request->is_batch)));
}

// C's side goes in comments, so that the case is one file. The copy's name is the same on every
// target, so a portable build is made once for them all.
static const char *assemble(Arena *arena, const Request *request, const char *heading,
                            const char *script)
{
    const LanguageFolder *language = &request->language->own;
    const char *flags = request->native_flags;
    bool has_c = request->language->has_c_side;
    bool is_static = has_c && language_flag(language, "language", "links-statically");
    Text whole = {.arena = arena}, build = {.arena = arena};
    if (has_c)
        text_format(&build, "RUN: %s\nRUN: %%target_cc %s%s%snative.c %s\n",
                    uncommenting_c(arena, language), request->is_batch ? "-g0 -O0 " : "", flags,
                    *flags ? " " : "", is_static ? "-c -o native.o" : "%shared -o libnative%so");
    if (request->is_batch)
        text_format(&build, "RUN: cp %%s batch%s && %%compile batch%s", language->extension,
                    language->extension);
    else
        text_add(&build, "RUN: %compile");
    text_add(&build, is_static ? " native.o" : "");
    for (const char *const *piece = WORDS(heading, build.bytes, script); *piece; piece++)
        text_add(&whole, commented(arena, language, *piece));
    if (has_c)
        add_native_side(&whole, request);
    text_add(&whole, abi_spell(arena, language, language, language->frame, request->checks,
                               request->is_batch));
    return whole.bytes;
}

static const char *exec_command(Arena *arena, const AbiLanguage *language)
{
    const char *flags = language_setting(&language->own, "exec-flags");
    return format(arena, "%%exec%s%s", *flags ? " " : "", flags);
}

BatchSource write_batch(Arena *arena, const AbiLanguage *language, Checks checks,
                        const char *native_flags)
{
    return (BatchSource){assemble(arena, &(Request){language, checks, true, native_flags},
                                  "A batch of `bringup abi`.", ""),
                         exec_command(arena, language)};
}

const char *write_reproducer(Arena *arena, const AbiLanguage *language, Checks checks,
                             const char *story, const char *native_flags)
{
    size_t last = checks.count - 1;
    Check check = checks.items[last];
    Signature signature = signature_parse(arena, check.text);
    Leaves leaves = signature_leaves(arena, &signature, check.salt);
    Text script = {.arena = arena};
    text_format(&script,
                "RUN: %s -- 0%s | tee seen | FileCheck --match-full-lines %%s \\\n"
                "RUN:   --implicit-check-not '{{ = |^error |^unsupported }}'\nCHECK: begin %zu\n",
                exec_command(arena, language),
                last ? format(arena, " | sed -n '/^begin %zu$/,$p'", last) : "", last);
    for (size_t i = 0; i < leaves.count; i++)
        text_format(&script, "CHECK: %s = %s\n", leaves.items[i].path, leaves.items[i].value);
    return assemble(arena, &(Request){language, checks, false, native_flags}, story, script.bytes);
}

Standalones write_standalones(Arena *arena, const AbiLanguage *language, Check check,
                              const char *native_flags)
{
    const LanguageFolder *own = &language->own, *c = &language->c;
    const char *key = format(arena, "standalone.%s", direction_name((Direction)check.kind));
    const char *flags = language_text(own, "language", "standalone-flags");
    bool is_static = language_flag(own, "language", "links-statically");
    Checks checks = {&check, 1};
    Standalones forms = {0};
    if (!language_text(own, "spelling", key) || !c->standalones.count)
        return forms;
    Text script = {.arena = arena};
    const char *native = NULL;
    if (check.kind != RUNTIME_INVOKES) {
        native =
            template_tidy(arena, abi_spell(arena, own, c, c->standalones.items[0], checks, false));
        if (!strstr(native_flags, "CONVENTION"))
            native = replace_all(arena, native, "CONVENTION ", "");
        text_format(&script, "RUN: %%target_cc %s native.c %s\n", native_flags,
                    is_static ? "-c -o native.o" : "%shared -o libnative%so");
    }
    text_format(&script, "RUN: %%compile%s\nRUN: %s\n", is_static && native ? " native.o" : "",
                flags ? format(arena, "%%exec %s", flags) : exec_command(arena, language));
    for (size_t i = 0; i < own->standalones.count; i++) {
        const char *text = abi_spell(arena, own, own, own->standalones.items[i], checks, false);
        *APPEND(arena, forms.items, forms.count) =
            (Standalone){template_tidy(arena, text), native, script.bytes};
    }
    return forms;
}

const char *write_probe(Arena *arena, const AbiLanguage *language, Check check,
                        const char *native_flags, const char *order)
{
    const char *script =
        format(arena, "RUN: %%exec -e SHIM_PROBE=%s %s -- 0 > seen", shell_quote(arena, order),
               language_setting(&language->own, "exec-flags"));
    const char *flags = format(arena, "-DSHIM_PROBE %s", native_flags);
    return assemble(arena, &(Request){language, {&check, 1}, false, flags}, "", script);
}

const char *write_control(Arena *arena, const AbiLanguage *language, Check check,
                          const char *native_flags, const char *order)
{
    const LanguageFolder *c = &language->c;
    check.kind = C_CALLS_BACK;
    const char *frame = format(arena, "%s${checks:control}\n", c->frame);
    return format(arena,
                  "// RUN: %%target_cc -DSHIM_PROBE %s %%s -o control\n"
                  "// RUN: %%run -e SHIM_PROBE=%s ./control > seen\n%s",
                  native_flags, shell_quote(arena, order),
                  abi_spell(arena, c, c, frame, (Checks){&check, 1}, false));
}
