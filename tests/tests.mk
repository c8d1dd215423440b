TEST_BIN = $(BUILD)/tests/bin
FUZZ_TARGETS = $(filter-out seeded,$(basename $(notdir $(wildcard tests/fuzz/*.c))))

.PHONY: test-programs
test-programs: $(TEST_BIN)/generate $(FUZZ_TARGETS:%=$(TEST_BIN)/seeded-%)

$(TEST_BIN)/generate: $(call objects,tests/generator/*.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 $(LDLIBS)

$(TEST_BIN)/seeded-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/seeded.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)
