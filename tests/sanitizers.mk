# make test-sanitized and make fuzz. Each builds everything again, in a folder of its own.

SANITIZER_PACKAGES = clang libclang-rt-dev
# With no blocks to share, an arena hides no overrun from ASan.
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DARENA_BLOCK_SIZE=0
SANITIZED_MAKE = $(MAKE) --no-print-directory -s -j2 CC=clang WARNINGS=

.PHONY: test-sanitized sanitized-programs fuzz

# A finding in any process, however deep in a cell, lands in a file and fails the whole.
FINDINGS = $(BUILD)/sanitized/finding

test-sanitized: setup
	@scripts/install-packages $(TEST_PACKAGES) $(SANITIZER_PACKAGES)
	@$(SANITIZED_MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' sanitized-programs
	@rm -f $(FINDINGS).*
	BRINGUP_BUILD=$(BUILD)/sanitized $(PYTHON) -m pytest --ignore=tests/project/test_lint.py \
	    --ignore=tests/project/test_install.py $(PYTEST_FLAGS)
	@! cat $(FINDINGS).* 2>/dev/null | grep .

sanitized-programs: LDFLAGS += tests/sanitized.c -DFINDINGS="\"$$PWD/$(BUILD)/finding\""
sanitized-programs: all $(UNIT_TESTS)

# Each target starts from its seeds in tests/fuzz/fixtures/. What it finds lands in build/fuzz/.
FUZZ_SECONDS ?= 10
FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

fuzz: build-packages
	@scripts/install-packages $(SANITIZER_PACKAGES)
	@$(SANITIZED_MAKE) BUILD=$(BUILD)/fuzz CPPFLAGS=-I. CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
	    $(FUZZERS:%=$(BUILD)/fuzz/%.fuzzer)
	@status=0; for name in $(FUZZERS); do \
	    stem=$(BUILD)/fuzz/$$name; mkdir -p $$stem.corpus; \
	    $$stem.fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$$stem. \
	        $$stem.corpus tests/fuzz/fixtures/$$name 2>$$stem.log \
	        && echo "$$name: $$(tail -n 1 $$stem.log)" || { tail -n 40 $$stem.log; status=1; }; \
	done; exit $$status

$(BUILD)/fuzzed.a: $(LIBRARY_OBJECTS) $(BUILD)/targets/aix-ppc/loader/xcoff.o
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.fuzzer: $(BUILD)/tests/fuzz/%.o $(BUILD)/fuzzed.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/targets/aix-ppc/loader/*.d)
