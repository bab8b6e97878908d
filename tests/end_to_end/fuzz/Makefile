# For tests/end_to_end/fuzz/run. The code that reads input is instrumented, and the rest comes from the plain build.
CLANG ?= clang
out := build/fuzz/code
# Not optimised, because compiling is most of a brief run.
flags := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I. -gline-tables-only -O0 -fno-pie -fno-sanitize-recover=all
flags += -idirafter "$(shell sed -n 's/^SPIRV_INCLUDE:PATH=//p' build/CMakeCache.txt)"
# Clang, unlike GCC, counts NULL + 0 as an overflow, and that is how a loop finds the end of an empty list.
sanitizers := address,undefined,float-cast-overflow -fno-sanitize=pointer-overflow
objects = $(patsubst %.c,$(out)/%.o,$(wildcard $(1)))

base := $(patsubst %,src/base/%.c,common error match scalar stats text thousands privacy) src/result/id.c src/result/parse.c
shaders := tests/end_to_end/fuzz/shaders.c src/spirv/*.c $(filter-out src/custom/compile.c,$(wildcard src/custom/*.c))

$(out)/expressions: $(call objects,src/custom/expression.c)
$(out)/npy: $(call objects,src/base/npy.c)
$(out)/spirv: $(call objects,src/spirv/*.c)
$(out)/results: $(call objects,tests/end_to_end/fuzz/mutator.c src/result/*.c src/compare/*.c src/findings/*.c src/report/*.c src/report/*/*.c)
$(out)/words: $(call objects,$(shaders) src/cli/options.c src/cli/formats.c src/cli/table.c src/plan/case.c \
                $(patsubst %,src/runner/%.c,selection/* worker/environment))
$(out)/manifests: $(call objects,$(shaders) tests/end_to_end/fuzz/mutator.c src/runner/tuning/file.c src/plan/plan.c src/plan/program.c src/benches/matmul/tiled.c)

# At a fixed address, because the sanitizers of older compilers fail now and then under a kernel's full randomisation.
$(addprefix $(out)/,expressions npy spirv results words manifests): $(out)/%: $(out)/tests/end_to_end/fuzz/%.o $(call objects,$(base)) build/libvkbench_core.a
	$(CLANG) -no-pie -fsanitize=fuzzer,$(sanitizers) -o $@ $(filter %.o,$^) build/libvkbench_core.a -ljansson -lm

$(out)/%.o: %.c tests/end_to_end/fuzz/Makefile
	mkdir -p $(@D)
	$(CLANG) -fsanitize=fuzzer-no-link,$(sanitizers) $(flags) -fno-sanitize-coverage=stack-depth -MMD -MP -c -o $@ $<

# Suggesting the nearest id is otherwise nearly all of a run's time.
$(out)/src/base/match.o: flags += -O2 -fno-sanitize-coverage=trace-cmp

-include $(shell find $(out) -name '*.d' 2>/dev/null)
