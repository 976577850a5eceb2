# Each thread gets a clone of the interpreter, finds its own again, and shares only what is marked.
# NEEDS: boot/threads.c
# NEEDS: invoke/xs.pl
# RUN: %exec | FileCheck %s
# CHECK: results 101 102 103{{$}}
# CHECK: private 100, shared 600{{$}}
use strict;
use Config;

BEGIN {
    if (!$Config{useithreads}) {
        open my $notes, '>>', $ENV{BRINGUP_NOTES} or die "no threads, and no notes: $!";
        print $notes "unsupported this perl was built without -Dusethreads\n";
        exit;
    }
}
use threads;
use threads::shared;

my $private = 100;
my $total :shared = 0;

sub work {
    $private += threads->tid;
    for (1 .. 200) {
        lock $total;
        $total++;
    }
    return $private;
}

my @threads = map { threads->create(\&work) } 1 .. 3;
print "results @{[map { $_->join } @threads]}\n";
print "private $private, shared $total\n";
