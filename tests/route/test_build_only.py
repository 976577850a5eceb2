"""netbsd-x86: programs are compiled and linked against NetBSD's own headers, and never run."""

import pytest

BUILD_AND_RUN = "// RUN: %cc %s -o %t && %run %t\n"


@pytest.fixture
def build(run_cells, tmp_path):
    """Runs a case's text on netbsd-x86, and returns its cell."""

    def run(text):
        (tmp_path / "case.c").write_text(text + "\n")
        result = run_cells("case.c", "-t", "netbsd-x86", cwd=tmp_path)
        return dict(result["case.c"], report=result.stdout)

    return run


def test_a_program_that_would_fail_is_built_and_not_run(build):
    cell = build(BUILD_AND_RUN + "int main(void) { return 1; }")
    assert (cell["status"], cell["route"]) == ("BUILT", "build-only"), cell["report"]


def test_the_headers_are_those_of_netbsd_and_asserts_stay(build):
    cell = build(BUILD_AND_RUN + """
        #include <sys/param.h>
        #include <ucontext.h>
        #ifdef NDEBUG
        #error asserts are off
        #endif
        _Static_assert(__NetBSD_Version__ / 100000000 == 10, "version");
        _Static_assert(sizeof(ucontext_t) == 776 && sizeof(time_t) == 8, "layout");
        int main(void) { ucontext_t here; getcontext(&here); return !_UC_MACHINE_PC(&here); }""")
    assert cell["status"] == "BUILT", cell["report"]


def test_a_module_may_use_the_symbols_of_its_host(build):
    cell = build("// RUN: %cc %shared %s -o %t%so && %run %t%so\n"
                 "int host(void); int entry(void) { return host(); }")
    assert cell["status"] == "BUILT", cell["report"]


@pytest.mark.parametrize("source, message", [
    ("int epoll_create(int); int main(void) { return epoll_create(1); }", "epoll_create"),
    ("#include <alloca.h>\nint main(void) { return 0; }", "alloca.h"),
])
def test_what_netbsd_lacks_fails_the_build(build, source, message):
    cell = build(BUILD_AND_RUN + source)
    assert cell["status"] == "FAIL"
    assert message in cell["report"]
