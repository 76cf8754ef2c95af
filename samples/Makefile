# make [NVCC=nvccw] [BUILD=folder] [NVCCFLAGS=flags] [all | run | a sample's name]

NVCC ?= ../build/nvccw
BUILD ?= ../build/samples
NVCCFLAGS ?= -O3

# Every .cu file is a sample. NAME_FLAGS holds what that one needs beyond the CUDA runtime.
SAMPLES := $(basename $(sort $(wildcard *.cu)))
gemm_FLAGS := -lcublas

.PHONY: all run $(SAMPLES)
.DELETE_ON_ERROR:

all: $(SAMPLES)

$(SAMPLES): %: $(BUILD)/%

$(BUILD)/%: %.cu sample.h
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) $< $($*_FLAGS) -o $@

run: all
	@set -e; for sample in $(SAMPLES); do echo "== $$sample"; $(BUILD)/$$sample; done
