// What more can be learnt of a sweep's first findings. Each kind of question has a file of its own.
#ifndef SWEEP_INQUIRY_H
#define SWEEP_INQUIRY_H

#include "sweep/findings.h"
#include "sweep/sweep.h"

typedef struct {
    Check check;    // that the finding is about
    Checks related; // the others that shrink to it
    Result *result; // it has a reproducer, and gets the answers
} Inquiry;

typedef struct {
    Arena *arena;
    const Hunt *hunt;
    const Sweep *sweep;
    Inquiry *items;
    size_t count;
} Inquiries;

// company.c: for findings that pass alone, and so have no reproducer yet. Each that needs some of
// the checks that ran before it gets a reproducer that has those too.
void find_company(const Inquiries *inquiries);

// cures.c: the runtime's other variants, and the options, under which each passes.
void find_cures(const Inquiries *inquiries);

// tracing.c: the origins of each, and its generated code. False if the lane cannot give them.
// They are all hangs, or none is.
bool find_origins(const Inquiries *inquiries);

// tracing.c: gives the result of the audit the origins of its breach.
void find_breach_origins(const Sweep *sweep, Result *audit);

// listings.c: what the runtime's key `ir` shows. With `by_debugger`, also the code that gdb shows.
void find_listings(const Inquiries *inquiries, bool by_debugger);

// places.c: where each wrong value was looked for, and where it was.
void find_places(const Inquiries *inquiries);

// reproducer.c: writes each reproducer again, with its origins in its label.
void label_reproducers(const Inquiries *inquiries);

#endif
