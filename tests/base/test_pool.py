"""A worker's reply arrives whole, wherever the pipe cuts it."""


def test_one_failure_among_a_hundred_thousand(run_tree):
    program = 'print "1..100000\\n"; print $_ == 99999 ? "not " : "", "ok $_\\n" for 1..100000'
    run = run_tree({"a.t": program, "b.t": 'print "1..1\\nnot ok 1\\n"'}, "-r", "perl", "-j1")
    failed = [name for name, status in run.statuses().items() if status == "FAIL"]
    assert (run.returncode, failed, len(run.cells)) == (1, ["a.t#99999", "b.t#1"], 100003)


def test_every_alignment_of_the_first_read(run_tree):
    files = {f"{pad}.t": f'print "1..700\\nok 1 # skip {"x" * pad}\\n";'
                         'print $_ == 700 ? "not " : "", "ok $_\\n" for 2..700'
             for pad in range(1, 161)}
    statuses = run_tree(files, "-r", "perl").statuses()
    assert all(statuses.get(f"{name}#700") == "FAIL" for name in files)
