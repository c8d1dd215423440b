# The checks, all run by .ci/run. tests/setup.sh installs what each needs.
#
#   test             tests/*.bats, and tests/samples/ if PROF_SAMPLES names the real profiles
#   test-sanitizers  the same under ASan and UBSan
#   test-threads     the tests named "threads: ..." under TSan
#   test-browser     the page of prof-report, in headless Chromium (or $CHROMIUM)
#   test-arm         the NEON scanner's property test, cross-compiled, under qemu
#   test-cluster     srun, on a private one-node Slurm
#   test-install     from a clone, the tarball and the Debian package
#   lint             clang-format, clang-tidy (of one file: tidy-FILE), shellcheck, mandoc, and
#                    the direction of includes
#   fuzz             libFuzzer, for FUZZ_SECONDS each (of one target: fuzz-NAME)
#   bench            times against the peers; see prof-speed(7)
#   accuracy         the errors of prof-replay on simulated jobs; see prof-replay(1)
#
# TESTS='tests/kernels.bats' narrows the first three. Each variant is built in a folder of $(BUILD).

CLANG ?= clang
ARM_CC ?= aarch64-linux-gnu-gcc
TESTS ?= $(wildcard tests/*.bats tests/samples/*.bats)
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?= -max_total_time=$(FUZZ_SECONDS)

TEST_BIN = $(BUILD)/tests/bin
FUZZ_TARGETS = $(filter-out seeded,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
C_FILES = $(wildcard lib/*/*.[ch] tools/*.[ch] tools/*/*.[ch] tools/*/*/*.[ch] tests/*/*.[ch])
TIDY = $(addprefix tidy-,$(filter %.c,$(C_FILES)))
SHELL_FILES = $(wildcard .ci/run tools/*.sh share/report/*.sh share/completion/*.bash \
	$(foreach type,sh bash bats,tests/*.$(type) tests/*/*.$(type)))

export PROF_BUILD = $(abspath $(BUILD))

.PHONY: test-programs test test-sanitizers test-threads test-browser test-arm test-cluster
.PHONY: test-install bench accuracy lint lint-format lint-layers lint-shell lint-manuals $(TIDY)
.PHONY: fuzz fuzzers $(FUZZ_TARGETS:%=fuzz-%)

test-programs: $(TEST_BIN)/generate $(FUZZ_TARGETS:%=$(TEST_BIN)/seeded-%)

$(TEST_BIN)/generate: $(call objects,tests/generator/*.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 $(LDLIBS)

$(TEST_BIN)/seeded-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/seeded.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(LIBS) $(LDLIBS)

$(TEST_BIN)/fuzzer-%: $(BUILD)/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(LIBS) $(LDLIBS)

# The reader of traces is a part of prof-export.
$(TEST_BIN)/seeded-trace $(TEST_BIN)/fuzzer-trace: LIBS += -lsqlite3
$(TEST_BIN)/seeded-trace $(TEST_BIN)/fuzzer-trace: \
		$(filter-out %/export/main.o,$(call objects,tools/export/*.c tools/export/*/*.c))

$(TEST_BIN)/floor-%: $(BUILD)/tests/bench/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lcsv -lsqlite3 $(LDLIBS)

test: all test-programs | $(SETUP)
	@tests/run.sh $(TEST_FLAGS) $(TESTS)

# $(call sanitized,FOLDER,SANITIZERS): the settings of that variant.
sanitized = BUILD=$(BUILD)/$1 CC=$(CLANG) \
	CFLAGS='$(CFLAGS) -O1 -g -fno-omit-frame-pointer -fsanitize=$2 -fno-sanitize-recover=all'
ASAN = address,undefined
FUZZ = $(ASAN),fuzzer-no-link

test-sanitizers: | $(SETUP)
	PROF_SANITIZED=1 $(MAKE) test $(call sanitized,asan,$(ASAN))

test-threads: | $(SETUP)
	PROF_SANITIZED=1 $(MAKE) test $(call sanitized,tsan,thread) TEST_FLAGS='--filter "^threads: "'

test-browser: all | $(SETUP)
	node --test --test-reporter=tap tests/browser/*.test.mjs </dev/null

# The whole library is compiled for Arm; the scanner's test links without libjq.
ARM_ROOT = $(shell tests/setup.sh --arm-root)
test-arm: | $(SETUP)
	$(MAKE) $(BUILD)/arm/tests/bin/seeded-csv BUILD=$(BUILD)/arm CC=$(ARM_CC) LIBS='-lcsv -lm' \
		CPPFLAGS='-idirafter /usr/include' \
		LDFLAGS='-static -L"$(ARM_ROOT)/usr/lib/aarch64-linux-gnu"'
	qemu-aarch64 $(BUILD)/arm/tests/bin/seeded-csv 2000

test-cluster: all $(TEST_BIN)/generate | $(SETUP)
	@tests/cluster/with-slurm.sh tests/run.sh tests/cluster

test-install: | $(SETUP)
	@tests/run.sh tests/install

lint: lint-format lint-layers lint-shell lint-manuals $(TIDY)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	@tests/layers.sh

lint-shell:
	@shellcheck -x $(SHELL_FILES)

lint-manuals:
	mandoc -Tlint -Wwarning $(MANUALS)

$(TIDY): tidy-%: | $(EMBEDDED)
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- -std=c11 -fno-caret-diagnostics $(ALL_CPPFLAGS)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzzers: | $(SETUP)
	$(MAKE) $(call sanitized,fuzz,$(FUZZ)) \
		$(foreach kind,fuzzer seeded,$(FUZZ_TARGETS:%=$(BUILD)/fuzz/tests/bin/$(kind)-%))

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzers
	@tests/fuzz.sh $(BUILD)/fuzz $* $(FUZZ_FLAGS)

bench: all $(addprefix $(TEST_BIN)/,generate floor-cells floor-scan)
	@tests/bench/run.sh $(BENCH)

accuracy: all $(TEST_BIN)/generate
	@tests/accuracy.sh | $(BUILD)/bin/prof-table
