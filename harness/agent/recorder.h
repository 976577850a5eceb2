// Watches a program for the fault that it does not recover from, and writes down its state then.
// recorder.c decides what to keep. It is built for the target with ptrace.c, and into the harness
// with evidence/stub.c, which asks qemu. Each of those fills in a Tracee. It needs libc alone.
//
// The record is lines of text, which evidence/record.c reads:
//   signal NAME ORDINAL      the fault, and how many of that signal came before it
//   hang
//   order NAME...            the registers of the thread lines, if not those of a core file
//   thread ID VALUE...       registers in hexadecimal, in the order of a core file; "?" if unknown
//   masks ID BLOCKED PENDING
//   map LINE                 as /proc/PID/maps has it
//   memory ADDRESS BYTES
//   unrecovered              the program exited from inside that fault's handler
//   stuck                    it was still inside that handler when its time was up
#ifndef AGENT_RECORDER_H
#define AGENT_RECORDER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_REGISTERS = 64, MOST_THREADS = 64, MOST_REGIONS = 4096, RECORDER_PATH_SIZE = 1024 };

typedef struct {
    uint64_t values[MOST_REGISTERS];
    uint64_t unknown; // a bit for each
    int count;
} RegisterSet;

// Bit N-1 is for the target's signal N.
typedef struct {
    long thread;
    unsigned long long blocked, pending;
} SignalMasks;

typedef struct Tracee {
    void *context;
    bool (*registers)(void *context, long thread, RegisterSet *set);
    bool (*read)(void *context, uint64_t address, unsigned char *bytes, size_t size);
    void (*write_map)(void *context, FILE *to);                // lines as /proc/PID/maps has them
    int (*threads)(void *context, long threads[MOST_THREADS]); // NULL: /proc/PID/task lists them
    long process;                                              // as this machine's /proc knows it
    int word, pc, sp; // the size of a word, and where two registers are in a set
    bool big_endian;
    FILE *record;
    SignalMasks masks[MOST_THREADS]; // for a hang

    // Private, and zero at first.
    long blamed_thread;
    uint64_t blamed_pc, blamed_sp;
    int counts[8];
} Tracee;

// Call each while the thread is stopped: with a signal (by its name) about to be delivered; about
// to exit; or once the program has run for too long, with every thread stopped.
void recorder_signal(Tracee *tracee, long thread, const char *name);
void recorder_exit(Tracee *tracee);
void recorder_hang(Tracee *tracee);

// Fills in the masks from Linux's /proc. Call it before recorder_hang(), and before stopping any thread, which may change its masks.
void recorder_note_masks(Tracee *tracee);

// The program's threads; returns how many.
int recorder_threads(const Tracee *tracee, long threads[MOST_THREADS]);

// For a tracer's log of calls.
const char *recorder_fault_name(int signal); // NULL if it is no fault
const char *recorder_error_name(int error);
// The harness may be on another machine, where it cannot see what a missing library's folder holds.
// This cuts `path` short.
void recorder_log_neighbours(FILE *log, char *path);

#endif
