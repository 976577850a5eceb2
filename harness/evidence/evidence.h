// All that is known of how a program failed. Collectors and readers fill it in; any part may be
// missing. Rules read it, and nothing else.
#ifndef EVIDENCE_EVIDENCE_H
#define EVIDENCE_EVIDENCE_H

#include "base/ini.h"
#include "evidence/calls.h"
#include "evidence/cpu.h"
#include "evidence/traits.h"
#include "suite/routes.h"

#include <stdint.h>

typedef struct {
    const char *name; // as the CPU's register file has it
    uint64_t value;
} Register;

typedef struct {
    uint64_t pc;          // in every frame but the first, a return address
    const char *function; // or NULL
    uint64_t offset;      // into the function; with none, into the module
    const char *module;   // or NULL
    const char *source;   // "file.c:12", or NULL
    bool is_generated;    // it is in code that the runtime made, and named in its code map
} StackFrame;

// A piece of code that the runtime made.
typedef struct {
    uint64_t start, size;
    const char *name, *source; // the source may be NULL
} GeneratedCode;

typedef struct {
    long id;
    Register *registers;
    size_t register_count;
    StackFrame *frames; // innermost first
    size_t frame_count;
    bool has_masks;
    uint64_t blocked, pending; // bit N-1 for signal N, in this machine's numbering
} Thread;

typedef struct {
    uint64_t start, end;
    uint64_t offset; // in the file
    bool readable, writable, executable;
    const char *path;  // a file, "[stack]" or the like, or ""
    const char *local; // that very file on this machine; NULL if it is not here
    bool is_xcoff;     // loaded by the stand-in, at `start`
} Region;

typedef struct {
    uint64_t address;
    size_t size;
    const unsigned char *bytes;
} Chunk;

// An attempt to open a file.
typedef struct {
    const char *path;
    bool failed;
} Lookup;

// An mmap, mmap2, mprotect, munmap or sigaltstack that failed, or a call that was refused a signal.
typedef struct {
    const char *name;
    Strings arguments; // as the tracer spelt them
    const char *error; // "EINVAL"
} FailedCall;

// An mprotect or munmap that worked.
typedef struct {
    const char *name;
    uint64_t start, size;
} RangeCall;

// What the same case did on another target.
typedef struct {
    const char *target;
    Traits traits;
    bool passed;
    bool alike; // it failed in the very same way
    // The last fault that it took and recovered from, if it was watched; else NULL and 0.
    const char *signal, *function;
    uint64_t address;
    // Where it passed, and was watched.
    Calls system_calls, library_calls;
    bool generates_code;
} Peer;

// A line that says outright what went wrong, and what platform/reports.ini makes of it.
typedef struct {
    const char *line; // NULL if there is none
    const char *cause, *summary, *fix;
    const char *settle; // NULL if the line leaves no doubt
    bool is_particular; // its summary names a file or a symbol
    bool is_asserted;   // the runtime ended with these very words, which settles it
} Statement;

typedef struct {
    const char *input, *output;
} ToolAnswer;

typedef struct {
    Arena *arena;
    const Settings *settings; // the lane's, for `os`, `cpu`, `sysroot`; never NULL
    const Strings *features;  // the lane's; never NULL
    const Route *route;
    Cpu cpu; // has no key set if the target has no register data

    Strings argv, environment; // argv[0] is the program
    const char *output;        // the program's own, both streams; never NULL
    const char *build_output;  // the compiler's, where it was the build that failed; or NULL
    const char *ending;        // "exit status 0", "SIGABRT"; or NULL

    const char *signal;   // the fault that was not recovered from; or NULL
    long earlier_signals; // in a recording, how many of that signal came before it; or -1
    bool has_code, has_address;
    int code; // si_code, with Linux's numbers
    uint64_t address;
    double hung_after; // seconds; 0 unless it hung
    bool handler_hung; // the handler of `signal` had not ended when its time was up
    Thread *threads;   // the one that faulted, or for a hang all
    size_t thread_count;
    Region *map; // by address
    size_t region_count;
    Chunk *memory; // around the registers, and the stack
    size_t chunk_count;
    GeneratedCode *generated; // oldest first
    size_t generated_count;
    const char *progress_log; // what the runtime wrote of how far it got; or NULL

    Lookup *lookups; // in order
    size_t lookup_count;
    FailedCall *failed_calls;
    size_t failed_call_count;
    Calls system_calls;
    bool code_aliased;    // one file has both an executable and a writable shared mapping
    Strings remote_files; // libraries that a remote host has in the folders of failed look-ups
    uint64_t page_size;   // 0 if unknown
    Strings remarks;      // on what could not be had, and why

    RangeCall *range_calls; // in order
    size_t range_call_count;
    bool generates_code;  // it made memory executable that is from no file
    Strings faults_taken; // each kind of fault that was delivered, recovered from or not
    size_t fault_count;

    // From the output.
    const char *assertion; // the runtime's own, or its panic, if it ended with one; else NULL
    Statement statement;

    // From pasted text.
    bool is_pasted;
    bool skips_handler;      // its stack began in a signal handler, whose frames have been left out
    const char *instruction; // at the PC, as a debugger printed it; never NULL
    const char *next_step;   // what to run for more evidence; or NULL

    // From experiments.
    Peer *peers; // those on which it passed, or failed in a way that can be compared
    size_t peer_count;
    bool has_every_peer;    // the case was tried on every target that is ready
    Calls library_calls;    // those that the program itself made
    const char *stack_scan; // the line at which it reads the stack word by word; or NULL
    Strings loader_errors;  // dlerror() of each dlopen, dlsym and dlvsym that failed, in order
    Strings symbols_found;  // the names that dlsym and dlvsym did find
    const struct CallTypes *call_types; // see signatures.h; or NULL
    bool in_destructor;                 // it ended inside the destructor of a pthread key
    bool lost_key;                      // and there it had asked for a key whose value was gone

    Ini reports;              // private to reports.c and the readers of text
    ToolAnswer *disassembled; // private to code.c
    size_t disassembled_count;
} Evidence;

// Any problem of the CPU's register file becomes a remark.
Evidence evidence_make(Arena *arena, const Settings *settings, const Strings *features,
                       const Route *route);

// A signal that has no address to give comes with 0, which is then forgotten.
void evidence_check_address(Evidence *evidence);

bool evidence_has_feature(const Evidence *evidence, const char *feature);

// A register by its own name, or by its role. A NULL thread means the first.
bool evidence_register(const Evidence *evidence, const Thread *thread, const char *name,
                       uint64_t *value);
bool evidence_role(const Evidence *evidence, const Thread *thread, Role role, uint64_t *value);

// Whether a flag such as "thumb-flag = cpsr 0x20" is set in the first thread.
bool evidence_flag(const Evidence *evidence, CpuKey key);

// From the memory that was kept, or failing that from a mapped file that is not writable.
bool evidence_read(const Evidence *evidence, uint64_t address, void *bytes, size_t size);
bool evidence_word(const Evidence *evidence, uint64_t address, uint64_t *word);

const Region *evidence_region(const Evidence *evidence, uint64_t address); // NULL if unmapped

// Where a path of the program's is on this machine, by way of the sysroot or a remote host's
// mirror. NULL if it is not here.
const char *evidence_local_path(const Evidence *evidence, const char *path);

// The program's own file on this machine; NULL if it is not here.
const char *evidence_program(const Evidence *evidence);
Strings
evidence_imports(const Evidence *evidence); // the symbols that the program takes from libraries

bool evidence_passes_elsewhere(const Evidence *evidence);
// It passed on no other target, and failed on one at least in the very same way.
bool evidence_fails_everywhere(const Evidence *evidence);

// The names in a folder, as the program would have seen them. Of a remote host's, only libraries.
Strings evidence_list_folder(const Evidence *evidence, const char *folder);

#endif
