# make          build/bringup
# make matrix   install what is missing, then run every case on the default targets
# make test     install what is missing, then run the linters and the tests
# make lit      run the cases under real lit (TARGET=arm-hf)
# docs/hacking.md has the rest.

BUILD ?= build
CFLAGS ?= -O2 -g
TARGET ?= host
PYTHON ?= /usr/bin/python3
TEST_JOBS ?= 2
LIT ?= $(PYTHON) $(firstword $(wildcard /usr/lib/llvm-*/build/utils/lit/lit.py))

# A newer compiler's warning must not stop a user's build; `make test` makes each one an error.
WARNINGS = -Wall -Wextra $(WERROR) -Wshadow -Wstrict-prototypes -Wmissing-prototypes
DIALECT = -std=c11 -D_XOPEN_SOURCE=700 -Iharness
LIBS = -ljansson -lelf -ldw -lexpat -lpcre2-8 -lm

BUILD_PACKAGES = gcc libc6-dev libjansson-dev libxxhash-dev libelf-dev libdw-dev libexpat1-dev libpcre2-dev
TEST_PACKAGES = shellcheck flake8 mypy python3-pytest \
    python3-pytest-xdist python3-psutil libcmocka-dev llvm llvm-tools git cmake clang libclang-rt-dev \
    openssh-client openssh-server libnss-wrapper ksh csh busybox \
    gdb-multiarch gdbserver strace tmux systemtap-sdt-dev libtool-bin lld \
    chromium chromium-driver python3-selenium cmark-gfm libffi-dev qemu-system-ppc qemu-system-x86 \
    curl makefs e2fsprogs binutils-gold binutils-i686-linux-gnu binutils-gold-i686-linux-gnu \
    ruby default-jdk-headless python3-dev perl golang-go

SOURCES = $(filter-out harness/plugin/% harness/agent/agent.c harness/agent/handler.c harness/agent/ptrace.c,$(wildcard harness/*/*.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/page.o
LIBRARY_OBJECTS = $(filter-out $(BUILD)/harness/cli/%,$(OBJECTS))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

.PHONY: all matrix setup test test-full test-netbsd bench lint lit clean build-packages program
.SECONDARY:

all: $(BUILD)/bringup

$(BUILD)/bringup: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -lcmocka -o $@

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# matrix.html's own files, as an array of bytes for each kind. The scripts run in this order.
PAGE = $(addprefix harness/report/page/,page.html page.css data.js detail.js overview.js \
    grid.js findings.js table.js start.js)
embed = echo 'const unsigned char page_$(1)[] = {'; \
    od -An -v -tu1 $(filter %.$(1),$(PAGE)) | sed 's/[0-9][0-9]*/&,/g'; echo '0};';

$(BUILD)/page.o: $(PAGE)
	@mkdir -p $(@D)
	@{ $(foreach kind,html css js,$(call embed,$(kind))) } >$(@:.o=.c)
	$(CC) $(CFLAGS) -c $(@:.o=.c) -o $@

build-packages:
	@scripts/install-packages $(BUILD_PACKAGES)

program: build-packages
	@$(MAKE) --no-print-directory -s -j2 all

SET_UP = $(BUILD)/bringup setup >$(BUILD)/setup.log
SAY_WHAT_LACKS = { echo 'A step of the set-up failed, as its message above says.'; \
    grep -v ' ready$$' $(BUILD)/setup.log; false; } >&2

setup: program
	@$(SET_UP) || $(SAY_WHAT_LACKS)

# A target that cannot be set up does not keep the others from running.
matrix: program
	@$(SET_UP); set_up=$$?; $(BUILD)/bringup run; ran=$$?; \
	    [ $$set_up = 0 ] || $(SAY_WHAT_LACKS) && exit $$ran

# A file stays on one worker, so that its fixtures are made once. conftest.py orders the files.
WORKERS = $(if $(filter-out 1,$(TEST_JOBS)),-n $(TEST_JOBS) --dist loadfile --max-worker-restart 0)

test: export WERROR = -Werror
test: setup
	@scripts/install-packages $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory -s -j2 $(UNIT_TESTS)
	$(PYTHON) -m pytest $(WORKERS) $(PYTEST_FLAGS)

test-full: setup
	@scripts/install-packages $(TEST_PACKAGES)
	$(PYTHON) -m pytest -m full $(WORKERS) $(PYTEST_FLAGS)

test-netbsd: setup
	@test -n '$(MIRROR)' || { echo 'usage: make test-netbsd MIRROR=URL [RELEASE=10.1]' >&2; exit 2; }
	@scripts/install-packages $(TEST_PACKAGES)
	$(BUILD)/bringup setup netbsd-x86 --route vm --mirror '$(MIRROR)' $(if $(RELEASE),--release '$(RELEASE)')
	$(PYTHON) -m pytest -m netbsd $(PYTEST_FLAGS)

bench: setup
	@scripts/install-packages $(TEST_PACKAGES)
	$(PYTHON) tests/bench.py $(BENCH)

lint:
	@scripts/install-packages $(TEST_PACKAGES)
	$(PYTHON) -m pytest tests/project/test_lint.py

lit: all
	$(LIT) -sv --param target=$(TARGET) --param bringup=$(BUILD)/bringup cases

include tests/sanitizers.mk
include packaging/packaging.mk

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
