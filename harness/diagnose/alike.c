#include "diagnose/alike.h"

#include "base/descriptor.h"
#include "base/elf.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/system.h"
#include "evidence/symbols.h"
#include "evidence/unwind.h"

#include <inttypes.h>
#include <string.h>

enum { PATIENCE = 120, RESULT_LIMIT = 16 << 20, PAGE = 4096 };

// A function and the instruction in it. False for code that has no name.
static bool hash_place(const Evidence *evidence, uint64_t address, uint64_t *hash)
{
    const char *name;
    uint64_t offset;
    unsigned char bytes[2] = {0}; // as many as the shortest instruction has
    if (!symbol_at(evidence, address, &name, &offset))
        return false;
    evidence_read(evidence, address, bytes, sizeof bytes);
    *hash = hash_bytes(hash_text(*hash, format(evidence->arena, "%s+%" PRIu64, name, offset)),
                       bytes, sizeof bytes);
    return true;
}

// Every abort is at the same place in libc, so only the program's own code tells two apart.
static bool hash_fault(const Evidence *evidence, const char *program, uint64_t *hash)
{
    uint64_t pc;
    if (!evidence->signal || !evidence_role(evidence, NULL, ROLE_PC, &pc))
        return false;
    if (pc < PAGE && !evidence_return_address(evidence, &pc))
        return false;
    const Region *region = evidence_region(evidence, pc);
    if (!region || !equal(path_real(evidence->arena, region->local ? region->local : ""),
                          path_real(evidence->arena, program)))
        return false;
    *hash = hash_bytes(*hash, &(uint64_t){evidence->address < PAGE ? evidence->address : PAGE},
                       sizeof(uint64_t));
    Strings imports = evidence_imports(evidence);
    *hash = hash_text(*hash, strings_join(evidence->arena, &imports, " "));
    return hash_place(evidence, pc, hash);
}

// What a program loads, less the notes that hold its build's id.
static bool hash_code(const char *program, uint64_t *hash)
{
    ElfFile file;
    GElf_Shdr header;
    bool opened = elf_file_open(program, &file, &(Error){0});
    for (Elf_Scn *section = NULL; opened && (section = elf_nextscn(file.elf, section));) {
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
            header.sh_type != SHT_NOTE && data && data->d_buf)
            *hash = hash_bytes(*hash, data->d_buf, data->d_size);
    }
    elf_file_close(&file);
    return opened;
}

// What the program is given can make two runs of it differ.
static uint64_t hash_inputs(const FailedCell *failed, const Evidence *evidence, uint64_t hash)
{
    Arena *arena = evidence->arena;
    Strings given = {.arena = arena};
    strings_add_all(&given, evidence->argv.items);
    strings_add_all(&given, evidence->environment.items);
    for (EACH(const Lookup, lookup, evidence->lookups, evidence->lookup_count)) {
        strings_add(&given, lookup->path);
        if (!lookup->failed && !system_provides(lookup->path))
            hash = hash_file(hash, lookup->path);
    }
    return hash_text(
        hash, comparable_output(arena, failed->workspace, strings_join(arena, &given, "\n")));
}

static bool fingerprint(const FailedCell *failed, const Evidence *evidence, uint64_t *hash)
{
    Arena *arena = evidence->arena;
    const Lane *lane = failed->cell->lane;
    const Verdict *verdict = failed->verdict;
    const char *program = evidence_program(evidence);
    const char *output = comparable_output(arena, failed->workspace, verdict->output);
    *hash = hash_text(0, format(arena, "%s %s %s %s\n%s", lane->target->name, lane->label,
                                verdict->step ? verdict->step : "",
                                evidence->ending ? evidence->ending : "", output));
    if (!program || verdict->status != STATUS_FAIL)
        return false;
    *hash = hash_inputs(failed, evidence, *hash);
    uint64_t with_fault = *hash;
    if (!hash_fault(evidence, program, &with_fault))
        return hash_code(program, hash);
    *hash = with_fault;
    return true;
}

Likeness likeness_open(const Laboratory *laboratory, const FailedCell *failed,
                       const Evidence *evidence)
{
    Arena *arena = evidence->arena;
    Likeness likeness = {failed, arena, .lock = -1};
    uint64_t hash;
    if (!fingerprint(failed, evidence, &hash) || !folder_make(laboratory->folder, &(Error){0}))
        return likeness;
    likeness.path = format(arena, "%s/%016" PRIx64, laboratory->folder, hash);
    likeness.lock = file_lock(format(arena, "%s.lock", likeness.path), PATIENCE, &(Error){0});
    return likeness;
}

bool likeness_recall(Likeness *likeness, const Laboratory *laboratory, Evidence *evidence,
                     Explanation *explanation)
{
    Arena *arena = likeness->arena;
    const char *text =
        likeness->path ? file_read(arena, likeness->path, RESULT_LIMIT, NULL, &(Error){0}) : NULL;
    Result first;
    uint64_t pc;
    const char *end = text ? strchr(text, '\n') : NULL;
    if (!end || !result_decode(arena, end + 1, &first))
        return false;
    // The first one's file stays as it is, and the others need not wait for this one.
    likeness_close(likeness);
    likeness->path = NULL;
    Proof proof = {(ProofKind)(*text - '0'), copy_bytes(arena, text + 1, (size_t)(end - text - 1))};
    *explanation = first.explanation;
    if (!investigate_confirm(laboratory, likeness->failed, proof, evidence, explanation))
        return false;
    explanation->like = first.name;
    // Addresses, registers and frames are the first one's own.
    explanation->evidence =
        (EvidenceSummary){.signal = evidence->signal, .remarks = explanation->evidence.remarks};
    if (evidence->signal && evidence_role(evidence, NULL, ROLE_PC, &pc))
        explanation->evidence.pc = format(arena, "0x%" PRIx64, pc);
    if (evidence->signal && evidence->has_address)
        explanation->evidence.address = format(arena, "0x%" PRIx64, evidence->address);
    return true;
}

void likeness_remember(const Likeness *likeness, const Explanation *explanation, Proof proof)
{
    const Cell *cell = likeness->failed->cell;
    Result result = {cell->subject->name, cell->lane->target->name, cell->lane->label,
                     cell->lane->route, .explanation = *explanation};
    const char *text =
        format(likeness->arena, "%d%s\n%s", (int)proof.kind, proof.name ? proof.name : "",
               result_encode(likeness->arena, &result));
    // Without the file, the next one is diagnosed afresh.
    if (likeness->path)
        file_write(likeness->path, text, strlen(text), &(Error){0});
}

void likeness_close(Likeness *likeness)
{
    close_descriptor(&likeness->lock);
}
