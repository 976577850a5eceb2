#!/bin/sh
# usage: mlprof.sh PREFIX MLMON COMMAND...
# Prints the profile in MLMON. mlprof executes the profiled program to learn its source positions,
# which fails for another CPU. So COMMAND, which runs the program on its target, is asked for them
# first, and mlprof gets a script that repeats the answer.
set -eu
prefix=$1 profile=$2
shift 2
"$@" @MLton show-sources >show-sources.txt
printf '#!/bin/sh\nexec cat show-sources.txt\n' >show-sources
chmod +x show-sources
exec "$(dirname "$0")/tool.sh" "$prefix" mlprof ./show-sources "$profile"
