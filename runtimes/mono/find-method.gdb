# Runs Mono to the entry of the method $member, for `bringup debug --break`. It calls nothing in
# the program, needs no debugging symbols, and leaves the generated code as it is.
#
# A stop for every method would take many seconds under qemu, so Mono does the sifting. It compares
# each method that it compiles with MONO_VERBOSE_METHOD, which has the wanted class and a method
# name that nothing has, "-". Only the methods of that class get as far as
#     mono_method_desc_match(MonoMethodDesc *, MonoMethod *)
# Once one has the wanted name, its code comes, under --debug, with the call of
#     mono_debug_add_method(MonoMethod *, MonoDebugMethodJitInfo *, MonoDomain *)

set language c
set $word = sizeof(void *)

# Takes "*" or "-qualified" to place the breakpoints, and the first two arguments of a C function.
define mono-watch-jit
  # A MonoMethodDesc's third word is its name. A MonoMethod's follows 8 bytes and two words.
  break $arg0 mono_method_desc_match if ($method = (char *)$arg2, \
    $_streq(((char **)$arg1)[2], "-") && $_streq(*(char **)($method + 8 + 2 * $word), $member))
  commands
    silent
    delete $sifter
    enable $catcher
    continue
  end
  set $sifter = $bpnum
  break $arg0 mono_debug_add_method if ($jit = (char *)$arg2, (char *)$arg1 == $method)
  commands
    silent
    delete $catcher
    set $start = *(char **)$jit
    set $size = *(unsigned int *)($jit + $word)
    # Mono emits ARM code, which gdb would take for Thumb as Mono itself is.
    thread apply 1 -q -s set arm fallback-mode arm
    tbreak *$start if $reached = 1
    continue
  end
  set $catcher = $bpnum
  disable $catcher
end

# Each CPU is known by a register. Where a function has two entry points, gdb picks the place.
if !$_isvoid($rdi)
  mono-watch-jit * $rdi $rsi
end
if $_isvoid($rdi) && !$_isvoid($eip)
  mono-watch-jit * ((char**)$esp)[1] ((char**)$esp)[2]
end
if !$_isvoid($cpsr) && $word == 4
  mono-watch-jit * $r0 $r1
end
if !$_isvoid($cpsr) && $word == 8
  mono-watch-jit * $x0 $x1
end
if !$_isvoid($ctr)
  mono-watch-jit -qualified $r3 $r4
end
if !$_isvoid($pswa)
  mono-watch-jit * $r2 $r3
end
if !$_isvoid($ra)
  mono-watch-jit -qualified $a0 $a1
end

continue
if $reached
  thread apply 1 -q -s set arm fallback-mode auto
end
set language auto
