// Makes the cell UNSUPPORTED unless mono-loopback.c has taken the place of libc's bind().
using System;
using System.IO;
using System.Runtime.InteropServices;

class Program {
    [DllImport("__Internal")] static extern int is_kept_on_loopback();

    static int Main() {
        try {
            if (is_kept_on_loopback() != 0)
                return 0;
        } catch (TypeLoadException) {
        }
        File.AppendAllText(Environment.GetEnvironmentVariable("BRINGUP_NOTES"),
                           "unsupported LD_PRELOAD has no effect on this Mono, so the log " +
                           "profiler would listen for commands on every interface\n");
        return 1;
    }
}
