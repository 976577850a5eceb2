# POSIX::sigaction hands a Perl handler the siginfo, and a blocked signal waits until it is let in.
# NEEDS: boot/signal.c
# NEEDS: invoke/xs.pl
# RUN: %exec | FileCheck %s
# CHECK: blocked: 0 calls, pending 1{{$}}
# CHECK: unblocked: 1 calls, signal right, sender right
use strict;
use POSIX qw(:signal_h);

my ($calls, %info) = 0;
my $handler = sub { $calls++; %info = %{ $_[1] } };
sigaction(SIGUSR2, POSIX::SigAction->new($handler, POSIX::SigSet->new, SA_SIGINFO)) or die $!;

my ($mask, $pending) = (POSIX::SigSet->new(SIGUSR2), POSIX::SigSet->new);
sigprocmask(SIG_BLOCK, $mask);
kill USR2 => $$;
sigpending($pending);
print "blocked: $calls calls, pending ", $pending->ismember(SIGUSR2), "\n";

sigprocmask(SIG_UNBLOCK, $mask);
printf "unblocked: %d calls, signal %s, sender %s\n", $calls,
    $info{signo} == SIGUSR2 ? "right" : $info{signo}, $info{pid} == $$ ? "right" : $info{pid};
