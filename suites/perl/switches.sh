#!/bin/sh
# usage: switches.sh TEST
# Perl insists that a taint switch in a script's first line be on its command line too.
sed -n '1s/^#!.*perl.* -[a-zA-Z]*\([tT]\).*/-\1/p' "$1"
