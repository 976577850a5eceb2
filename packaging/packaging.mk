# make install [PREFIX=...] [DESTDIR=...], make dist and make deb. The last two land in build/.

PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/^\#define BRINGUP_VERSION "\(.*\)"/\1/p' harness/run/about.h)

# What the program reads when it runs. It finds them in ../share/bringup, so a prefix can move.
DATA = targets runtimes cases suites platform templates scripts harness/agent harness/plugin
PACK = tar -c --exclude=local.ini --exclude=__pycache__ --exclude=.mypy_cache --owner=0 --group=0 \
    --mode=go-w,a+rX

.PHONY: install dist deb

# Through the environment, so that any character may be in them.
install: export BRINGUP_ROOT = $(value DESTDIR)$(value PREFIX)
install: all
	root="$$BRINGUP_ROOT"; share="$$root/share"; umask 022; set -e; \
	install -D $(BUILD)/bringup "$$root/bin/bringup"; \
	install -D -m 644 packaging/bringup.1 "$$share/man/man1/bringup.1"; \
	install -D -m 644 packaging/bringup.bash "$$share/bash-completion/completions/bringup"; \
	mkdir -p "$$share/bringup" "$$share/doc/bringup"; \
	$(PACK) $(DATA) | tar -x -C "$$share/bringup"; \
	$(PACK) README.md CHANGELOG.md LICENSE docs | tar -x -C "$$share/doc/bringup"

dist:
	mkdir -p $(BUILD)
	git archive --prefix=bringup-$(VERSION)/ -o $(BUILD)/bringup-$(VERSION).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr
	install -d $(BUILD)/deb/DEBIAN
	sed "s/@VERSION@/$(VERSION)/; s/@ARCHITECTURE@/$$(dpkg --print-architecture)/" packaging/control \
	    >$(BUILD)/deb/DEBIAN/control
	dpkg-deb --root-owner-group -Zgzip --build $(BUILD)/deb $(BUILD)
