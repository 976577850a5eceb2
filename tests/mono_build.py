"""Mono from Debian's source package: for ppc64 (function descriptors) without `__thread`, and
for this machine.

Each tree is made once, in ~/.cache/bringup/tests/. Run as a program, this prints their paths.
"""

import fcntl
import os
import pathlib
import platform
import shutil
import subprocess

from support import ROOT

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache")
TREES = CACHE / "bringup/tests"
BINARY = "mono/mini/mono-sgen"
CLASS_LIBRARIES = "mcs/class/lib/net_4_x"
PACKAGES = ["autoconf", "automake", "libtool", "libtool-bin", "gettext", "dpkg-dev", "xz-utils",
            "g++-powerpc64-linux-gnu", "libc6-dev-ppc64-cross", "mono-mcs", "python3"]
FOR_PPC64 = ["--host=powerpc64-linux-gnu", "--with-tls=pthread"]
CONFIGURE = ["--disable-mcs-build",
             "--disable-boehm", "--disable-btls", "--disable-nls", "--disable-libraries",
             "--disable-support-build", "--with-ikvm-native=no", "ac_cv_header_zlib_h=no",
             "CFLAGS=-O0", "CXXFLAGS=-O0"]


def step(folder, *command):
    """Runs one step at low priority. If it fails, the end of its output is the error."""
    done = subprocess.run(["nice", *map(str, command)], cwd=folder, timeout=3600,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
    assert done.returncode == 0, f"{command} failed in {folder}:\n{done.stdout[-4000:]}"
    return done.stdout


def source_list():
    """deb-src lines for the mirrors that already serve this system's own Debian release."""
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    lines = step(ROOT, "apt-get", "indextargets", "--no-release-info", "--format",
                 "deb-src $(REPO_URI) $(RELEASE) main", f"Release: {release}", "Component: main")
    assert lines, f"apt has no source for Debian {release}"
    return "\n".join(sorted(set(lines.splitlines()))) + "\n"


def fetch(tree, package):
    """Unpacks the source package as the tree. The system's apt state is left as it is."""
    work = tree.with_name(tree.name + ".apt")
    shutil.rmtree(work, ignore_errors=True)
    for folder in ("lists/partial", "parts", "cache"):
        (work / folder).mkdir(parents=True)
    (work / "sources.list").write_text(source_list())
    apt = ["apt-get", "-q", f"-oDir::Etc::SourceList={work}/sources.list",
           f"-oDir::Etc::SourceParts={work}/parts", f"-oDir::State::Lists={work}/lists",
           f"-oDir::Cache={work}/cache"]
    step(work, *apt, "update")
    step(work, *apt, "source", "--download-only", package)
    step(work, "dpkg-source", "--no-copy", "-x", next(work.glob("*.dsc")), tree)
    shutil.rmtree(work)


def build(tree, *flags):
    step(ROOT, ROOT / "scripts/install-packages", *PACKAGES)
    fetch(tree, "mono")
    step(tree, "autoreconf", "-fi")
    step(tree, "./configure", *flags, *CONFIGURE)
    step(tree, "make", f"-j{os.cpu_count()}", "-C", "mono")
    complete(tree)


def complete(tree):
    """Adds the log profiler and the class libraries, and drops a gigabyte of unused source."""
    # --disable-libraries halves the build, and leaves the profilers out. Given no -rpath, libtool
    # would make an archive of this one.
    step(tree / "mono/profiler", "make", "libmono-profiler-log.la",
         "am_libmono_profiler_log_la_rpath=-rpath /usr/local/lib")
    for folder in ("external", "mcs"):
        shutil.rmtree(tree / folder)
    # IL is portable, and Debian's packages come from this same source.
    shutil.copytree("/usr/lib/mono/4.5", tree / CLASS_LIBRARIES,
                    ignore=shutil.ignore_patterns("*.exe", "*.so"))


def plant_descriptor_bug(tree):
    shutil.copytree(pthread_tree(), tree, symlinks=True)
    source = tree / "mono/mini/mini-runtime.c"
    opening = "mini_create_ftnptr (MonoDomain *domain, gpointer addr)\n{\n"
    text = source.read_text()
    assert text.count(opening) == 1, f"{source} must define mini_create_ftnptr once"
    source.write_text(text.replace(opening, opening + "\treturn addr;\n"))
    step(tree, "make", "-C", "mono/mini", "mono-sgen")


def made_once(name, make):
    TREES.mkdir(parents=True, exist_ok=True)
    tree, done = TREES / name, TREES / f"{name}.done"
    with open(TREES / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            shutil.rmtree(tree, ignore_errors=True)
            make(tree)
            done.touch()
    return tree


def pthread_tree():
    """The build tree, for `--runtime-root mono=TREE -t ppc64`."""
    return made_once("mono-ppc64", lambda tree: build(tree, *FOR_PPC64))


def host_tree():
    return made_once("mono-host", build)


def descriptor_bug_tree():
    """A copy whose mini_create_ftnptr returns the code's address, not a descriptor for it."""
    return made_once("mono-ppc64-descriptor-bug", plant_descriptor_bug)


if __name__ == "__main__":
    print(pthread_tree(), descriptor_bug_tree(), sep="\n")
