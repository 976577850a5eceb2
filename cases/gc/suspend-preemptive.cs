// SGen stops every thread with a signal, and scans the registers in its context.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig %S/Inputs/mono-suspend.cs
// RUN: %exec -e MONO_SLEEP_ABORT_LIMIT=10000 -e MONO_THREADS_SUSPEND=preemptive
