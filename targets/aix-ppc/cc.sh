#!/bin/sh
# A C compiler for the AIX stand-in.  usage: cc.sh PREPARED [cc's arguments]
#
# No packaged linker takes XCOFF, so linking joins LLVM bitcode and generates one XCOFF object from
# it. An object made with -c is XCOFF too, followed by its bitcode and a line that gives the size
# of that.
set -euf
here=$(dirname "$0")
prepared=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# Lists of arguments are kept one a line.
newline='
'
IFS=$newline
flags='' inputs='' folders='' needed='' parts='' archives=''
mode=link output='' shared=false exports=private level=0 language='' serial=0

die() {
    printf 'aix-ppc cc: error: %s\n' "$1" >&2
    exit 1
}

needs_host() {
    reason="needs an AIX host: the stand-in lacks $1"
    [ -z "${BRINGUP_NOTES:-}" ] || printf 'unsupported %s\n' "$reason" >>"$BRINGUP_NOTES"
    die "$reason"
}

is_aix_only() {
    patterns=$(tr ' ' '\n' <"$prepared/aix-only.words")
    for pattern in $patterns; do
        # shellcheck disable=SC2254
        case $1 in $pattern) return 0 ;; esac
    done
    return 1
}

# A 32-bit CPU, because qemu-ppc lacks the conversions that clang uses on POWER4 and later.
clang() {
    # shellcheck disable=SC2086
    command clang --target=powerpc-ibm-aix6.1 -mcpu=604 -fintegrated-as -Qunused-arguments \
        -nostdlibinc -idirafter "$here/include" -fno-color-diagnostics $flags "$@"
}

# Runs clang. Its first error shows whether the program or the stand-in is at fault.
front_end() {
    status=0
    clang "$@" 2>"$work/messages" || status=$?
    cat "$work/messages" >&2
    [ "$status" -ne 0 ] || return 0
    missing=$(sed -n -E "/error: /{
        s/.*error: '([^']*)' file not found.*/\1/p
        s/.*(undeclared identifier|undeclared function|type name|of function|member named) '([^']*)'.*/\2/p
        s/.*incomplete (element )?type '(const )?struct ([^']*)'.*/\3/p
        q
    }" "$work/messages")
    if is_aix_only "$missing"; then needs_host "$missing"; fi
    exit "$status"
}

# compile SOURCE BITCODE
compile() {
    case $language$1 in *.s | *.S | assembler*) needs_host "AIX's assembler" ;; esac
    source=$1
    if [ "$source" = - ]; then
        source=$work/stdin.c
        cat >"$source"
    fi
    # The optimiser may remove a thread-local variable, so look before it has run.
    clang ${language:+-x$language} -S -emit-llvm -Xclang -disable-llvm-passes "$source" \
        -o "$work/ir" 2>/dev/null || :
    front_end ${language:+-x$language} -c -emit-llvm "$source" -o "$2"
    if grep -q '^module asm' "$work/ir"; then needs_host "AIX's assembler"; fi
    variable=$(sed -n -E 's/^@([^ ]*) = ([a-z_]+ )*thread_local[ (].*/\1/p' "$work/ir" | head -n 1)
    [ -z "$variable" ] ||
        die "$1: thread-local storage is not supported for this target ('$variable'); use a pthread key"
}

# generate BITCODE OUTPUT obj|asm
generate() {
    llc -O"$level" -mcpu=604 -data-sections=false -filetype="$3" "$1" -o "$2" \
        2>"$work/messages" && return 0
    head -n 5 "$work/messages" >&2
    if grep -q -E 'LLVM ERROR|Stack dump' "$work/messages"; then
        needs_host "a way to write this code as XCOFF"
    fi
    exit 1
}

compile_only() {
    name=${1##*/}
    compile "$1" "$work/unit.bc"
    if [ "$mode" = -S ]; then
        generate "$work/unit.bc" "${output:-${name%.*}.s}" asm
        return
    fi
    generate "$work/unit.bc" "$work/unit.o" obj
    {
        cat "$work/unit.o" "$work/unit.bc"
        printf 'bitcode %011d\n' "$(wc -c <"$work/unit.bc")"
    } >"${output:-${name%.*}.o}"
}

# extract OBJECT BITCODE; fails if OBJECT was not made with -c.
extract() {
    size=$(tail -c 20 "$1" | tr -d '\0' | LC_ALL=C sed -n 's/^bitcode 0*\([0-9]*\)$/\1/p')
    [ -n "$size" ] || return 1
    tail -c "$((size + 20))" "$1" | head -c "$size" >"$2"
}

add_archive() {
    members=''
    for member in $(llvm-ar t "$1"); do
        serial=$((serial + 1))
        llvm-ar p "$1" "$member" >"$work/member"
        extract "$work/member" "$work/$serial.bc" || needs_host "linking with $1($member)"
        members=$members$work/$serial.bc$newline
    done
    # shellcheck disable=SC2086
    llvm-ar rc "$work/$serial.a" $members
    archives=$archives$work/$serial.a$newline
}

add_library() {
    for folder in $folders; do
        for suffix in so a; do
            if [ -f "$folder/lib$1.$suffix" ]; then
                add_input "$folder/lib$1.$suffix"
                return
            fi
        done
    done
    case $1 in
    c | m | dl | rt | pthread | pthreads | atomic) ;;
    bsd | crypt | curses | iconv | ld | odm | perfstat | pthdebug) needs_host "lib$1.a" ;;
    *) die "cannot find -l$1" ;;
    esac
}

add_input() {
    serial=$((serial + 1))
    case $1 in
    -l*)
        add_library "${1#-l}"
        return
        ;;
    -) ;;
    *) [ -f "$1" ] || die "$1: no such file" ;;
    esac
    case $1 in
    *.c | *.i | *.s | *.S | -) compile "$1" "$work/$serial.bc" ;;
    *)
        if head -c 7 "$1" | LC_ALL=C grep -aqxE '!<arch>|<bigaf>'; then
            add_archive "$1"
            return
        elif llvm-nm "$1" 2>/dev/null | grep -q ' __stand_in_link$'; then
            needed=$needed$1$newline
            return
        elif ! extract "$1" "$work/$serial.bc"; then
            [ -n "$language" ] || die "$1: not an object of this compiler"
            compile "$1" "$work/$serial.bc"
        fi
        ;;
    esac
    parts=$parts$work/$serial.bc$newline
}

# The loader reads this variable. Linked first, it also starts the data on a page of its own.
write_link_record() {
    # shellcheck disable=SC2086
    printf '%s\0' "$exports" $needed '' >"$work/record"
    printf '@__stand_in_link = global [%d x i8] c"%s", align 4096\n' "$(wc -c <"$work/record")" \
        "$(od -An -v -tx1 "$work/record" | tr -d '\n' | sed 's/ /\\/g')" >"$work/record.ll"
}

# A module's undefined symbols wait for the loader, as with AIX's -G.
check_undefined() {
    {
        cat "$prepared/imports"
        for library in $needed; do llvm-nm --defined-only -j "$library"; done
    } >"$work/known"
    llvm-nm "$work/linked" >"$work/symbols"
    $shared || grep -q ' [DW] main$' "$work/symbols" || die "undefined symbol: main"
    lacking=''
    unknown=$(sed -n 's/^.* U \.\{0,1\}//p' "$work/symbols" | grep -v -x -F -f "$work/known" || :)
    for symbol in $unknown; do
        if is_aix_only "$symbol"; then
            lacking=$symbol
        elif ! $shared; then
            die "undefined symbol: $symbol"
        fi
    done
    [ -z "$lacking" ] || needs_host "$lacking"
}

link() {
    for input in $inputs; do add_input "$input"; done
    write_link_record
    # shellcheck disable=SC2086
    llvm-link --suppress-warnings "$work/record.ll" $parts -o "$work/linked.bc"
    for archive in $archives; do
        llvm-link --only-needed "$work/linked.bc" "$archive" -o "$work/joined.bc"
        mv "$work/joined.bc" "$work/linked.bc"
    done
    generate "$work/linked.bc" "$work/linked" obj
    check_undefined
    cp -f "$work/linked" "${output:-a.out}"
    [ ! -f "${output:-a.out}" ] || chmod +x "${output:-a.out}"
}

while [ $# -gt 0 ]; do
    argument=$1
    shift
    case $argument in
    -o | -[DUILlx] | -include | -isystem | -iquote | -idirafter | -M[FTQ] | -Xclang | -mllvm | -Xlinker)
        [ $# -gt 0 ] || die "$argument needs a value"
        case $argument in
        -?) argument=$argument$1 ;;
        -Xlinker) argument=-Wl,$1 ;;
        *) argument=$argument$newline$1 ;;
        esac
        shift
        ;;
    esac
    case $argument in
    -o*) output=${argument#-o} ;;
    -x*) language=${argument#-x} ;;
    -c | -S) [ "$mode" = front-end ] || mode=$argument ;;
    -E | -M | -MM | -fsyntax-only | --version | -dump* | -print-*)
        mode=front-end flags=$flags$argument$newline
        ;;
    -shared | -G) shared=true ;;
    -rdynamic | -Wl,*-bexpall* | -Wl,*-bexpfull* | -Wl,*-bE:*) exports='export' ;;
    -Wl,* | -static | -s | -pie | -no-pie) ;;
    -m64 | -maix64) needs_host "64-bit programs" ;;
    -maix32 | -mcpu=*) ;;
    -L*) folders=$folders${argument#-L}$newline ;;
    -O0) level=0 flags=$flags$argument$newline ;;
    -O*) level=2 flags=$flags$argument$newline ;;
    -l* | - | [!-]*) inputs=$inputs$argument$newline ;;
    *) flags=$flags$argument$newline ;;
    esac
done

# shellcheck disable=SC2086
case $mode in
front-end) front_end ${language:+-x$language} $inputs ${output:+-o$output} ;;
*)
    [ -n "$inputs" ] || die "no input files"
    if [ "$mode" = link ]; then
        link
    else
        for input in $inputs; do
            case $input in -l*) ;; *) compile_only "$input" ;; esac
        done
    fi
    ;;
esac
