#!/bin/sh
# Compiles and links against NetBSD's headers and symbols.  usage: cc.sh PREPARED [cc's arguments]
set -eu
prepared=$1
shift

# zig loses a file that has a double quote in its path, so it gets such folders by other names.
# They are the same on every call, since zig's caches go by them.
reroute() {
    word=$1
    case $word in */*\"*/*) ;; *) return 0 ;; esac
    flag=${word%%/*} rest=${word##*\"}
    rest=/${rest#*/}
    folder=${word#"$flag"}
    folder=${folder%"$rest"}
    [ -d "$folder" ] || return 0
    link=/dev/fd/9/folder-$(printf %s "$folder" | cksum | tr ' ' -)
    [ -L "$link" ] || ln -sT "$folder" "$link" 2>/dev/null || [ -L "$link" ]
    word=$flag$link$rest
}

zig=$(command -v zig) || zig=zig
case "$prepared$zig$*" in */*\"*/*)
    exec 9<"$prepared"
    for each; do
        shift
        reroute "$each"
        set -- "$@" "$word"
    done
    reroute "${zig%/*}/../lib/zig"
    [ ! -d "$word" ] || export ZIG_LIB_DIR="$word"
    reroute "$prepared/"
    prepared=${word%/}
esac

export ZIG_GLOBAL_CACHE_DIR="$prepared/global" ZIG_LOCAL_CACHE_DIR="$prepared/local"
# Left alone, zig defines NDEBUG when it optimises and adds a sanitizer when it does not. It would
# also aim at a later CPU than NetBSD's own compiler does.
exec zig cc -target x86-netbsd.10.1-none -mcpu=i486 -UNDEBUG -fno-sanitize=undefined "$@"
