# Runs LuaJIT to the first instruction of a trace, for `bringup debug --break`. It calls nothing in
# the program and needs no debugging symbols.
#
# traces.lua picks the traces, and announces each by asking getenv() for the variable
# "bringup-trace ADDRESS SIZE ", in hexadecimal. An address of 0 says that all have been flushed.

set language c

# Reads the number at $text into $number, and moves past the space after it.
define luajit-read-number
  set $number = (unsigned long)0
  while *$text != ' '
    set $number = 16 * $number + (*$text <= '9' ? *$text - '0' : *$text - 'a' + 10)
    set $text = $text + 1
  end
  set $text = $text + 1
end

# Takes the first argument of a C function.
define luajit-watch-traces
  break *getenv if ($text = (char *)$arg0, $_regex($text, "bringup-trace "))
  set $announcer = $bpnum
  commands
    silent
    set $text = $text + sizeof "bringup-trace"
    luajit-read-number
    set $address = $number
    luajit-read-number
    if $address
      # Traces are ARM code, which gdb would take for Thumb as LuaJIT itself is.
      thread apply 1 -q -s set arm fallback-mode arm
      eval "break *%#lx if ($start = %#lx, $size = %lu, $reached = 1)", $address, $address, $number
    else
      luajit-forget-traces
    end
    continue
  end
end

define luajit-forget-traces
  if $bpnum > $announcer
    eval "delete %d-%d", $announcer + 1, $bpnum
  end
end

# By then the C library is loaded.
tbreak -qualified __libc_start_main
tbreak -qualified main
continue
eval "delete %d-%d", $bpnum - 1, $bpnum

# Each CPU is known by a register.
if !$_isvoid($rdi)
  luajit-watch-traces $rdi
end
if $_isvoid($rdi) && !$_isvoid($eip)
  luajit-watch-traces ((char**)$esp)[1]
end
if !$_isvoid($cpsr) && sizeof(void *) == 4
  luajit-watch-traces $r0
end
if !$_isvoid($cpsr) && sizeof(void *) == 8
  luajit-watch-traces $x0
end
if !$_isvoid($ctr)
  luajit-watch-traces $r3
end
if !$_isvoid($pswa)
  luajit-watch-traces $r2
end
if !$_isvoid($ra)
  luajit-watch-traces $a0
end

continue
if $reached
  luajit-forget-traces
  delete $announcer
  thread apply 1 -q -s set arm fallback-mode auto
end
set language auto
