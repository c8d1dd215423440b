# A tool is tools/NAME.c, the folder tools/NAME/, or the script tools/NAME.sh.

BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wwrite-strings -Wundef -Wno-missing-field-initializers
ALL_CPPFLAGS = -D_GNU_SOURCE -iquote lib -iquote $(BUILD) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(CFLAGS)
LIBS = -ljq -lcsv -lm

C_TOOLS = $(sort $(basename $(notdir $(wildcard tools/*.c))) \
	$(notdir $(patsubst %/,%,$(dir $(wildcard tools/*/*.c)))))
SCRIPTS = $(basename $(notdir $(wildcard tools/*.sh)))
PROGRAMS = $(addprefix $(BUILD)/bin/prof-,$(C_TOOLS) $(SCRIPTS))
REPORT_FILES = $(patsubst share/%,$(BUILD)/share/prof/%,$(wildcard share/report/*))
LIBRARY = $(BUILD)/libprof.a

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $1))

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS) $(REPORT_FILES)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call objects,lib/*.c)
	rm -f $@
	$(AR) rcs $@ $^

$(C_TOOLS:%=$(BUILD)/bin/prof-%): $(BUILD)/bin/prof-%: \
		$$(call objects,tools/$$*.c tools/$$*/*.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

$(BUILD)/bin/prof-export: LIBS += -lsqlite3

$(SCRIPTS:%=$(BUILD)/bin/prof-%): $(BUILD)/bin/prof-%: tools/%.sh
	install -D -m 755 $< $@

$(BUILD)/share/prof/%: share/%
	install -D -m 644 $< $@

# The chip table is compiled in, as a list of bytes, so that a copied binary works.
$(BUILD)/devices.inc: share/devices.csv
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(call objects,tools/predict/*.c): | $(BUILD)/devices.inc

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
