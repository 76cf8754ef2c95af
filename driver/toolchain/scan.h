// Finds calls to cuBLAS in the device code of one translation unit.
#pragma once

#include "toolchain/preprocessor.h"
#include "toolchain/sources.h"

// Returns the first of the surest calls.
DeviceCall scan_for_device_call(Arena *arena, SourceFile source, Includer *include, void *context);
bool scan_is_surer(DeviceCall a, DeviceCall b);
