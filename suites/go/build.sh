#!/bin/bash
# usage: build.sh TEST-FILE OUTPUT WORD... -- GO-COMMAND...
# Builds the tests of that file's package, and writes to OUTPUT.tests a pattern for the file's own.
# The words are as for runtimes/go/compile.sh. If the file is not for this target, the program that it
# leaves runs no test.
set -euo pipefail
file=$1 output=$2
shift 2
settings=() flags=()
while [ "$1" != -- ]; do
    case $1 in
    CC=*) settings+=("$1" CGO_ENABLED=1) ;;
    [A-Z]*=*) settings+=("$1") ;;
    *) flags+=("$1") ;;
    esac
    shift
done
shift
go=("$@" "${settings[@]}")
cd "$(dirname "$file")"

# Any word that could be a test's name counts, unless another file plainly declares that test.
own_tests() {
    local name='(Test|Example|Fuzz)[^][:space:][:cntrl:]!-/:-@[\^`{-~]*'
    grep -aoE "$name" "$file" | sort -u |
        grep -vxFf <(grep -ahoE "^func $name" --exclude="$(basename "$file")" -- *_test.go | cut -c6-) || true
    grep -aoE "^func $name" "$file" | cut -c6- || true
}

left_out=$("${go[@]}" list -e -f '{{join .IgnoredGoFiles "\n"}}' .)
if ! grep -qxF "$(basename "$file")" <<<"$left_out"; then
    echo "^($(own_tests | paste -sd'|'))\$" >"$output.tests"
    "${go[@]}" test -c -vet=off "-gcflags=${flags[*]}" -o "$output" .
else
    echo '^$' >"$output.tests"
    printf 'package main\nfunc main() { println("PASS") }\n' >"$output.go"
    "${go[@]}" GO111MODULE=off build -o "$output" "$output.go"
fi
