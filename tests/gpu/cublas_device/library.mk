# Builds $(LIBRARY) as nvccw does, for the tests and the benchmark. They set ROOT.

NVCC ?= nvcc
ARCH ?= -arch=native
SHIM := $(ROOT)/shims/cublas_device
SHIM_HEADERS := $(wildcard $(SHIM)/*.cuh $(SHIM)/*.h)
LIBRARY := $(BUILD)/libcublas_device.a
DEVICE_CALLS := $(ARCH) -std=c++17 -rdc=true -include $(SHIM)/cublas_device.h

.DELETE_ON_ERROR:
.SECONDARY:

$(LIBRARY): $(patsubst $(SHIM)/%.cu,$(BUILD)/library/%.o,$(wildcard $(SHIM)/*.cu))
	$(NVCC) $(ARCH) -lib $^ -o $@

$(BUILD)/library/%.o: $(SHIM)/%.cu $(SHIM_HEADERS)
	@mkdir -p $(@D)
	$(NVCC) $(ARCH) -dc -O3 -std=c++17 -maxrregcount=32 -Xcompiler -fPIC -Werror all-warnings $< -o $@

$(BUILD)/%: $(BUILD)/%.o $(LIBRARY)
	$(NVCC) $(ARCH) $^ -lcublas -o $@
