// What the rules for cuBLAS in device code share.
#pragma once

#include "rules/rule.h"

// Defining this asks for the library, where neither the scan nor the compiler would find the need.
#define CUBLAS_REQUEST "NVCCW_DEVICE_CUBLAS"
// Our library, for -l. NVIDIA's name might find another file first.
#define CUBLAS_LIBRARY "nvccw_cublas_device"

// Callers inherit our library's count of registers, and 1024 of them must fit in a block.
enum { CUBLAS_REGISTERS = 32 };

// Whose cublas_device a toolkit gets.
typedef enum { MAKER_NVIDIA, MAKER_NOBODY, MAKER_NVCCW } Maker;

// Why a line would fail without cublas_device.
typedef struct {
    const char *cause; // NULL if it would not, as far as is known
    bool is_in_source; // rather than in an object
    bool is_requested;
} CublasNeed;

// need.c
Maker cublas_maker(const Facts *facts);
bool cublas_is_requested(Arena *arena, const Cmdline *line);
CublasNeed cublas_need(Plan *plan);
// "k.cu:3 calls cublasSdot in device code"
const char *cublas_call_text(Arena *arena, const DeviceCall *call, const char *verb);
// The symbol in nvlink's line about a missing routine; NULL for any other line.
const char *cublas_undefined_routine(Arena *arena, const char *line);

// words.c
bool cublas_is_relocatable(const Cmdline *line);
bool cublas_links_device_code(const Plan *plan);
// Whether the line names `library`, by -l, by -Xlinker or as a file.
bool cublas_names_library(const Plan *plan, const char *library);
void cublas_drop_library(Plan *plan, const char *library);
// The words that give another nvcc command this line's host compiler, and its GPU architectures.
StrList cublas_toolchain_words(const Plan *plan);
// What nvlink prints for the line's objects without cublas_device, and with `more` words.
const char *cublas_try_link(Plan *plan, StrList more);

// library.c. Returns the words that link the toolkit's cublas_device, or ours.
StrList cublas_library_words(Plan *plan);

// finish.c. Each makes an output hold the library, so that a linker which knows nothing of it will
// do. False where that cannot be done.
bool cublas_finish_objects(Plan *plan);
bool cublas_finish_device_link(Plan *plan, StrList library);
// The value of -o, or else what nvcc calls its output for `input`.
const char *cublas_output_of(const Plan *plan, const char *input, const char *suffix);
void cublas_set_output(Plan *plan, const char *path);
