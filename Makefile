# make setup demo    install what is missing, build into build/bin, and run the main job
# make setup test    the same, and run the tests; tests/tests.mk has the other checks
# make install       into $(DESTDIR)$(PREFIX); also uninstall, dist, deb and clean
#
# CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are yours to set. For a jq installed under /opt/jq:
#   PATH=/opt/jq/bin:$PATH make test BUILD=build/jq CPPFLAGS='-isystem /opt/jq/include' \
#       LDFLAGS='-L/opt/jq/lib -Wl,-rpath,/opt/jq/lib'
#
# A tool is tools/NAME.c, the folder tools/NAME/, or the script tools/NAME.sh.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/.*PROF_VERSION "\(.*\)"/\1/p' lib/cli/options.h)

SHELL = bash
.SHELLFLAGS = -e -o pipefail -c

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wwrite-strings -Wundef -Wno-missing-field-initializers
ALL_CPPFLAGS = -D_GNU_SOURCE -iquote lib -iquote $(BUILD) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(CFLAGS)
LIBS = -ljq -lcsv -lz -lm

C_TOOLS = $(sort $(basename $(notdir $(wildcard tools/*.c))) \
	$(notdir $(patsubst %/,%,$(dir $(wildcard tools/*/*.c)))))
SCRIPTS = $(basename $(notdir $(wildcard tools/*.sh)))
PROGRAMS = $(addprefix $(BUILD)/bin/prof-,$(C_TOOLS) $(SCRIPTS))
REPORT_FILES = $(patsubst share/%,$(BUILD)/share/prof/%,$(wildcard share/report/*))
LIBRARY = $(BUILD)/libprof.a

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $1))

# Named beside other goals, setup comes before them, even under -j.
SETUP = $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo install uninstall dist deb clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS) $(REPORT_FILES)

setup:
	tests/setup.sh

demo: export PATH := $(abspath $(BUILD))/bin:$(PATH)
demo: all | $(SETUP)
	@printf '\n%s\n' 'share/demo is a synthetic profile of four ranks. Which kernels dominate?'
	prof-export kernels share/demo | prof-kernels | prof-table
	@printf '\n%s\n' 'Which rank makes the others wait?'
	prof-comm stragglers share/demo | prof-table
	@printf '\n%s\n' 'What should change first?'
	prof-advise share/demo -n 3 | prof-table --width 96

$(BUILD)/%.o: %.c | $(SETUP)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call objects,lib/*/*.c)
	rm -f $@
	$(AR) rcs $@ $^

$(C_TOOLS:%=$(BUILD)/bin/prof-%): $(BUILD)/bin/prof-%: \
		$$(call objects,tools/$$*.c tools/$$*/*.c tools/$$*/*/*.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

$(BUILD)/bin/prof-export: LIBS += -lsqlite3
# It calls SQLite twice for each cell of a long table.
$(BUILD)/tools/export/db/slices.o: ALL_CFLAGS += -fno-plt

$(SCRIPTS:%=$(BUILD)/bin/prof-%): $(BUILD)/bin/prof-%: tools/%.sh lib/cli/options.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@.new
	chmod 755 $@.new
	mv $@.new $@

$(BUILD)/share/prof/%: share/%
	install -D -m 644 $< $@

# The chips and the rules are compiled in, as lists of bytes, so that a copied binary works.
EMBEDDED = $(BUILD)/devices.csv.inc $(BUILD)/advice.rules.inc
$(BUILD)/%.inc: share/%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(call objects,lib/chips/*.c tools/advise/*.c): | $(EMBEDDED)

NAMES = $(notdir $(PROGRAMS))
MANUALS = $(wildcard man/man*/*)
SHARED = prof.mk devices.csv advice.rules $(shell cd share && find demo demo-gpu report -type f)
BASH_COMPLETION = share/bash-completion/completions
ZSH_COMPLETION = share/zsh/site-functions
TO = "$(DESTDIR)$(PREFIX)"

install: all
	install -d $(TO)/{bin,$(BASH_COMPLETION),$(ZSH_COMPLETION)}
	install -m 755 $(PROGRAMS) $(TO)/bin
	@for file in $(MANUALS); do install -D -m 644 $$file $(TO)/share/$$file; done
	@for file in $(SHARED); do install -D -m 644 share/$$file $(TO)/share/prof/$$file; done
	install -m 644 share/completion/_prof $(TO)/$(ZSH_COMPLETION)
	install -m 644 share/completion/prof.bash $(TO)/share/prof
	@for name in $(NAMES); do ln -sf ../../prof/prof.bash $(TO)/$(BASH_COMPLETION)/$$name; done

uninstall:
	rm -f $(addprefix $(TO)/,$(NAMES:%=bin/%) $(MANUALS:%=share/%))
	rm -f $(addprefix $(TO)/,$(NAMES:%=$(BASH_COMPLETION)/%) $(ZSH_COMPLETION)/_prof)
	rm -rf $(TO)/share/prof

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/prof-$(VERSION).tar.gz --transform 's,^,prof-$(VERSION)/,' \
		--sort=name --owner=0 --group=0 --numeric-owner \
		Makefile README.md lib man share tests tools .clang-format .clang-tidy

# The description lists the tools, each with the first line of its help.
deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSH_COMPLETION=share/zsh/vendor-completions
	gzip -9n $(BUILD)/deb/usr/share/man/*/*
	install -d $(BUILD)/deb/DEBIAN
	{ printf '%s\n' 'Package: prof' 'Version: $(VERSION)' 'Section: devel' 'Priority: optional' \
		"Architecture: $$(dpkg --print-architecture)" 'Maintainer: The prof project' \
		"Installed-Size: $$(du -sk $(BUILD)/deb/usr | cut -f 1)" \
		'Depends: libc6, libcsv3, libjq1, libsqlite3-0, zlib1g' \
		'Suggests: bash-completion, jq, make, man-db, parallel' \
		'Description: filters that analyse Ascend NPU and GPU profiles' \
		' Small programs, joined by pipes, that show where a step goes and why, what to' \
		' change, and what that would gain.' ' .'; \
	for program in $(PROGRAMS); do $$program --help | sed -n '1s/^/  /p'; done; \
	} >$(BUILD)/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build $(BUILD)/deb $(BUILD)

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
