# Old code, built through nvccw and checked on a GPU.
# make [NVCC=nvccw] [BUILD=folder] [NVCCFLAGS=flags] [all | run]

NVCC ?= ../../../build/nvccw
BUILD ?= ../../../build/gpu/compat
NVCCFLAGS ?= -O2

PROGRAMS := $(addprefix $(BUILD)/,textures warp runtime names)
# On Windows, NVTX 2's library was never among the toolkit's.
NVTX := $(if $(filter Windows_NT,$(OS)),,-lnvToolsExt)

.PHONY: all run
.DELETE_ON_ERROR:

all: $(PROGRAMS)

# Each file is compiled by itself, as in a real project.
$(BUILD)/textures: $(BUILD)/textures.cu.o $(BUILD)/textures_other.cu.o
$(BUILD)/names: $(BUILD)/names.cu.o
$(BUILD)/warp: $(BUILD)/warp.cu.o
$(BUILD)/runtime: $(addprefix $(BUILD)/runtime,.cu.o _modern.cu.o _host.cpp.o _c.c.o _bare.c.o)
$(BUILD)/runtime: LIBRARIES := -lcuda $(NVTX)

$(PROGRAMS):
	$(NVCC) $(NVCCFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/%.o: % check.h runtime.h
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

run: all
	@set -e; for program in $(PROGRAMS); do $$program; done
