# `make test-fuzz` is a quick seeded pass. `make -j2 fuzz` runs each target for FUZZ_SECONDS.

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(filter-out entry,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZED = BUILD=build/fuzz CC=clang LINKING=shared CPPFLAGS=-DARENA_BLOCK_SIZE=0 \
    CFLAGS="-O1 -g -Werror -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
FUZZ_LIMIT ?= -max_total_time=$(FUZZ_SECONDS)

.PHONY: fuzz test-fuzz fuzzers

test-fuzz:
	rm -rf build/fuzz/corpus
	$(MAKE) -j$(JOBS) fuzz FUZZ_LIMIT="-seed=1 -runs=5000"

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%: fuzzers
	@mkdir -p build/fuzz/corpus/$*
	@build/fuzz/$*-fuzzer $(FUZZ_LIMIT) -timeout=30 -max_len=4096 -artifact_prefix=build/fuzz/$*- \
	    build/fuzz/corpus/$* tests/fuzz/seeds 2>build/fuzz/$*.log || { tail -n 60 build/fuzz/$*.log; false; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log)"

fuzzers: build-packages
	@sh scripts/packages clang libclang-rt-dev
	@$(MAKE) -s $(FUZZED) $(FUZZ_TARGETS:%=build/fuzz/%-fuzzer)

.PRECIOUS: $(BUILD)/objects/%.o
$(BUILD)/%-fuzzer: $(BUILD)/objects/tests/fuzz/%.o $(BUILD)/objects/tests/fuzz/entry.o $(OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

-include $(wildcard $(BUILD)/objects/tests/fuzz/*.d)
