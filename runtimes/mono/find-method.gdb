# Runs Mono to the entry of the method that `bringup debug --break` names: namespace $part2,
# class $part4, method $part5. It calls nothing in the program, and needs no debugging symbols.
#
# Under --debug the JIT hands each finished method to
#     mono_debug_add_method(MonoMethod *, MonoDebugMethodJitInfo *, MonoDomain *)

set language c
set $word = sizeof(void *)
# Where the names are in Mono 6's MonoMethod and MonoClass.
set $method_class = 8
set $method_name = 8 + 2 * $word
set $class_name = $word == 8 ? 72 : 44

define mono-watch-jit
  break $arg0 if ($method = (char *)$arg1, $jit = (char *)$arg2, \
    $_streq(*(char **)($method + $method_name), $part5))
  commands
    silent
    mono-consider
    continue
  end
end

define mono-consider
  set $names = (char **)(*(char **)($method + $method_class) + $class_name)
  if $_streq($names[0], $part4) && ($_strlen($part2) == 0 || $_strlen($part3) || $_streq($names[1], $part2))
    set $start = *(char **)$jit
    set $size = *(unsigned int *)($jit + $word)
    delete $watcher
    # Mono emits ARM code, and gdb would take it for Thumb as Mono itself is.
    thread apply 1 -q -s set arm fallback-mode arm
    tbreak *$start if $reached = 1
  end
end

# The first two arguments of a C function, on whichever CPU this is.
if !$_isvoid($rdi)
  mono-watch-jit *mono_debug_add_method $rdi $rsi
end
if $_isvoid($rdi) && !$_isvoid($eip)
  mono-watch-jit *mono_debug_add_method ((char**)$esp)[1] ((char**)$esp)[2]
end
if !$_isvoid($cpsr) && $word == 4
  mono-watch-jit *mono_debug_add_method $r0 $r1
end
if !$_isvoid($cpsr) && $word == 8
  mono-watch-jit *mono_debug_add_method $x0 $x1
end
if !$_isvoid($ctr)
  mono-watch-jit mono_debug_add_method $r3 $r4
end
if !$_isvoid($pswa)
  mono-watch-jit *mono_debug_add_method $r2 $r3
end
if !$_isvoid($ra)
  mono-watch-jit mono_debug_add_method $a0 $a1
end
set $watcher = $bpnum

continue
if $reached
  thread apply 1 -q -s set arm fallback-mode auto
end
set language auto
