# Perl defers a signal to the next safe point, in a busy loop and in a system call alike.
# NEEDS: boot/signal.c
# NEEDS: boot/hello.pl
# RUN: %exec | FileCheck %s
# CHECK: kill: USR1
# CHECK: loop: ALRM
# CHECK: read: interrupted
use strict;
use Errno;

my $caught = 'nothing';
$SIG{$_} = sub { $caught = shift } for qw(USR1 ALRM);
kill USR1 => $$;
print "kill: $caught\n";

require Time::HiRes;
Time::HiRes::ualarm(1000);
1 until $caught eq 'ALRM';
print "loop: $caught\n";

# The timer repeats, as its first signal may come before the read has begun.
pipe my $reader, my $writer or die "pipe: $!";
Time::HiRes::ualarm(10_000, 10_000);
my $interrupted = !defined sysread($reader, my $byte, 1) && $!{EINTR};
Time::HiRes::ualarm(0);
print "read: ", $interrupted ? "interrupted" : "returned", "\n";
