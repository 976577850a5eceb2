#!/bin/sh
# usage: compile.sh JAR [javac's arguments]
set -eu
jar=$1
shift
quickly='-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData'
mkdir -p "$jar.classes"
# A string joined through invokedynamic costs seconds to link under qemu.
# shellcheck disable=SC2086 # several flags
javac $quickly --release 11 -XDstringConcat=inline -encoding UTF-8 -nowarn -d "$jar.classes" "$@"
# shellcheck disable=SC2086
jar $quickly --create --no-compress --no-manifest --file "$jar" -C "$jar.classes" .
rm -r "$jar.classes"
