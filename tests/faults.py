"""The programs in fixtures/faults: the target on which each fails, and the right answer there."""

FAULTS = [
    ("end-of-file", "arm-hf", "char-sign", "proven"),
    ("high-byte", "host", "char-sign", "proven"),
    ("wide-shift", "arm-hf", "word-size", "likely"),
    ("first-byte", "ppc64", "byte-order", "likely"),
    ("narrow-handle", "arm64", "pointer-truncated", "likely"),
    ("fixed-call", "arm-hf", "variadic-called-as-fixed", "proven"),
    ("fixed-call", "ppc64le", "variadic-called-as-fixed", "likely"),
    ("pushes", "host", "red-zone-overwritten", "proven"),
    ("wide-counter", "ppc", "atomics-unsupported", "proven"),
    ("small-altstack", "arm64", "alternate-stack-too-small", "proven"),
    ("two-keys", "arm-hf", "key-destructor-order", "likely"),
    ("zero-divisor", "arm64", "division-does-not-trap", "likely"),
    ("deep-thread", "musl", "libc-mismatch", "proven"),
    ("deep-tree", "arm-hf", "stack-overflow", "proven"),
    ("tagged-code", "arm64", "pc-misaligned", "likely"),
    ("negative-index", "s390x", "integer-not-widened", "likely"),
    ("optimised", "arm-hf", "miscompiled", "proven"),
    ("unprinted-version", "arm64", "symbol-version-missing", "likely"),
    ("own-off-by-one", "ppc64", None, None),
    ("own-optional-library", "arm-hf", None, None),
    ("own-null", "arm64", "null-dereference", "symptom"),
    ("own-endless", "arm-hf", "stack-overflow", "symptom"),
]

# The tests share the machine, so the time for experiments must not decide them.
PATIENT = {"runtimes/c/local.ini": "[runtime]\nexperiment-seconds = 12\n"}
