# XS modules load as shared objects, find the interpreter's symbols, and call in both directions.
# NEEDS: boot/hello.pl
# RUN: %exec | FileCheck %s
# CHECK: ldexp 24{{$}}
# CHECK: reduce 120{{$}}
# CHECK: died through C: thrown
# CHECK: loaded dynamically: List::Util POSIX
use strict;
use List::Util ();
use POSIX ();

print "ldexp ", POSIX::ldexp(1.5, 4), "\n";
print "reduce ", List::Util::reduce(sub { $a * $b }, 1 .. 5), "\n";
eval { List::Util::first(sub { die "thrown\n" }, 1) };
print "died through C: $@\n";

# A module that is linked into perl works as well, and is not in this list.
my @loaded = grep { /^(List::Util|POSIX)$/ } @DynaLoader::dl_modules;
print "loaded dynamically: @{[sort @loaded]}\n";
