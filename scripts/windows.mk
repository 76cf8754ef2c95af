# `make windows` builds build/windows/nvccw.exe: under MSYS2 with its packages, and elsewhere with
# mingw-w64 and the libraries' pinned sources.

MINGW := x86_64-w64-mingw32
WINDOWS_CFLAGS ?= -Os
WINDOWS_SOURCES ?= build/windows/sources
SYSTEM_DLLS := -lws2_32 -liphlpapi -luserenv -lpsapi -lversion

.PHONY: windows mingw test-windows lint-windows

windows: mingw
	$(MAKE) BUILD=build/windows PLATFORM=windows EXE=.exe

mingw:
	@sh scripts/packages gcc-mingw-w64-x86-64-win32

ifdef MSYSTEM
PLATFORM_LIBRARIES = $(shell $(PKG_CONFIG) --static --libs $(STATIC_UV) inih libxxhash)
endif

ifeq ($(PLATFORM),windows)
override CFLAGS := $(WINDOWS_CFLAGS) -flto=auto -fno-asynchronous-unwind-tables
override LDFLAGS += -static -s -Wl,--gc-sections
override LDLIBS = $(PLATFORM_LIBRARIES) $(SYSTEM_DLLS)

ifndef MSYSTEM
override CC := $(MINGW)-gcc
override PKG_CONFIG := true
DRIVER_FLAGS += $(WINDOWS_INCLUDES)
PLATFORM_LIBRARIES := $(BUILD)/libraries.a

libraries: $(WINDOWS_SOURCES)/complete
$(BUILD)/nvccw.exe: | $(BUILD)/libraries.a

# -flto leaves out the parts of libuv that are never called, which --gc-sections cannot.
$(BUILD)/libraries.a: $(WINDOWS_SOURCES)/complete
	rm -rf $(BUILD)/libraries && mkdir -p $(BUILD)/libraries
	cd $(BUILD)/libraries && sources=$(abspath $(WINDOWS_SOURCES)) && \
	    $(CC) -Os -w -flto -fno-asynchronous-unwind-tables -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602 \
	        -I$$sources/libuv1/include -I$$sources/libuv1/src -c \
	        $$sources/libuv1/src/*.c $$sources/libuv1/src/win/*.c \
	        $$sources/libinih/ini.c $$sources/xxhash/xxhash.c
	$(MINGW)-gcc-ar rcs $@ $(BUILD)/libraries/*.o
endif
endif

WINDOWS_INCLUDES = $(addprefix -isystem $(WINDOWS_SOURCES)/,libuv1/include libinih xxhash)

$(WINDOWS_SOURCES)/complete: scripts/windows-sources
	sh scripts/windows-sources $(@D)
	touch $@

test-windows:
	$(MAKE) test-e2e T="$(or $(T),tests/windows)"

NOT_FOR_THIS_SYSTEM := $(wildcard driver/os/windows*.c tests/windows/*.c)

lint: lint-windows
lint-windows: mingw $(WINDOWS_SOURCES)/complete
	@sh scripts/packages clang-tidy
	@printf '%s\n' $(NOT_FOR_THIS_SYSTEM) | xargs -P $(JOBS) -I FILE clang-tidy --quiet FILE -- \
	    --target=$(MINGW) -std=c11 -Idriver $(WINDOWS_INCLUDES) -fno-caret-diagnostics
