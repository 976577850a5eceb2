#!/bin/sh
# Compiles and links against NetBSD's headers and symbols.  usage: cc.sh PREPARED [cc's arguments]
set -eu
export ZIG_GLOBAL_CACHE_DIR="$1/global" ZIG_LOCAL_CACHE_DIR="$1/local"
shift
# Left alone, zig defines NDEBUG when it optimises and adds a sanitizer when it does not.
exec zig cc -target x86-netbsd.10.1-none -UNDEBUG -fno-sanitize=undefined "$@"
