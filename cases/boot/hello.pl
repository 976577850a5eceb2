# Perl starts, finds its library, prints and returns an exit status.
# NEEDS: boot/output.c
# RUN: %exec 0 | FileCheck %s
# RUN: %exec 42; test $? = 42
# CHECK: hello from Perl
use strict;

print "hello from Perl\n";
exit $ARGV[0];
