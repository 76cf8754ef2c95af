# make [NVCC=nvccw] [BUILD=folder] [NVCCFLAGS=flags] [CUDA_HOME=toolkit] [all | run]
# One program, linked in each way that builds do. No command names nvccw's library.

NVCC ?= ../../../build/nvccw
BUILD ?= ../../../build/gpu/cublas_links
NVCCFLAGS ?=
CUDA_HOME ?= /usr/local/cuda

CUDA = $(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC
RUNTIME = -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -ldl -lrt -pthread
WHOLE := $(BUILD)/dot.whole.o $(BUILD)/sum.whole.o
RELOCATABLE := $(BUILD)/dot.rdc.o $(BUILD)/sum.rdc.o
PROGRAMS := whole_by_host whole_by_nvcc whole_shared whole_archive mixed relocatable old_line \
    archive device_link_by_host device_link_by_nvcc uncounted_launch

.PHONY: all run
.DELETE_ON_ERROR:

all: $(addprefix $(BUILD)/,$(PROGRAMS))

run: all
	@set -e; for program in $(PROGRAMS); do printf '%s: ' $$program; $(BUILD)/$$program; done

$(BUILD):
	mkdir -p $@

$(BUILD)/main.o: main.cpp parts.h | $(BUILD)
	$(CUDA) -c $< -o $@
$(BUILD)/%.whole.o: %.cu parts.h | $(BUILD)
	$(CUDA) -c $< -o $@
$(BUILD)/%.rdc.o: %.cu parts.h | $(BUILD)
	$(CUDA) -dc $< -o $@
$(BUILD)/sum.refill.o: sum.cu parts.h | $(BUILD)
	$(CUDA) -dc -DREFILL $< -o $@
$(BUILD)/device_link.o: $(RELOCATABLE)
	$(CUDA) -dlink $^ -o $@
$(BUILD)/libparts.a: $(RELOCATABLE)
	$(CUDA) -lib $^ -o $@
$(BUILD)/libsources.a: dot.cu sum.cu parts.h | $(BUILD)
	$(CUDA) -lib dot.cu sum.cu -o $@
$(BUILD)/libwhole.so: $(WHOLE)
	$(CXX) -shared $^ $(RUNTIME) -o $@

$(BUILD)/whole_by_host: $(BUILD)/main.o $(WHOLE)
	$(CXX) $^ $(RUNTIME) -o $@
$(BUILD)/whole_by_nvcc: $(BUILD)/main.o $(WHOLE)
	$(CUDA) $^ -o $@
$(BUILD)/whole_shared: $(BUILD)/main.o $(BUILD)/libwhole.so
	$(CXX) $< -L$(BUILD) -lwhole -Wl,-rpath,'$$ORIGIN' $(RUNTIME) -o $@
$(BUILD)/whole_archive: $(BUILD)/main.o $(BUILD)/libsources.a
	$(CXX) $^ $(RUNTIME) -o $@
$(BUILD)/mixed: $(BUILD)/main.o $(BUILD)/dot.whole.o $(BUILD)/sum.rdc.o
	$(CUDA) $^ -o $@
$(BUILD)/relocatable: $(BUILD)/main.o $(RELOCATABLE)
	$(CUDA) $^ -o $@
$(BUILD)/old_line: $(BUILD)/main.o $(RELOCATABLE)
	$(CUDA) -lcudadevrt $^ -lcublas_device -o $@
$(BUILD)/archive: $(BUILD)/main.o $(BUILD)/libparts.a
	$(CUDA) $< -L$(BUILD) -lparts -o $@
$(BUILD)/device_link_by_host: $(BUILD)/main.o $(RELOCATABLE) $(BUILD)/device_link.o
	$(CXX) $^ $(RUNTIME) -o $@
$(BUILD)/device_link_by_nvcc: $(BUILD)/main.o $(RELOCATABLE) $(BUILD)/device_link.o
	$(CUDA) $^ -o $@
$(BUILD)/uncounted_launch: $(BUILD)/main.o $(BUILD)/dot.rdc.o $(BUILD)/sum.refill.o $(BUILD)/refill.rdc.o
	$(CUDA) $^ -o $@
