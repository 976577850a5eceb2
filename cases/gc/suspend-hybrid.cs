// SGen waits for managed code to poll, and stops blocked threads with a signal.
// NEEDS: boot/hello.cs
// XFAIL: {{cpu=ppc.*}} && !variant=interp
// RUNTIME-BUG: debian=bookworm
// REASON: Mono's PowerPC back end emits nothing for a safepoint, so a loop never polls
// FAILS-WITH: ^suspend_thread suspend took [0-9]+ ms
// RUN: %compile -noconfig %S/Inputs/mono-suspend.cs
// RUN: %exec -e MONO_SLEEP_ABORT_LIMIT=10000 -e MONO_THREADS_SUSPEND=hybrid
