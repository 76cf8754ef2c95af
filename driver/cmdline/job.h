// What a command line asks nvcc to do.
#pragma once

#include "cmdline/cmdline.h"

// The inputs that nvcc knows by their suffix, as patterns for str_matches_any.
#define NVCC_INPUTS                                                                                \
    "*.cu *.c *.cc *.cpp *.cxx *.o *.obj *.a *.lib *.so *.res *.ptx *.cubin *.fatbin *.ltoir "     \
    "*.i *.ii *.s"

typedef enum { LANGUAGE_NONE, LANGUAGE_HOST, LANGUAGE_CUDA } Language;

typedef struct {
    Phase phase;
    bool is_query;        // --version or the like, which ignores unknown options and inputs
    bool has_cuda_source; // only these meet the toolkit's check of the host compiler
    bool has_host_source;
    bool is_dry_run; // --dryrun and -clean run no compiler, so they pass where a build fails
    bool is_dependency_pass; // -M or -MM
    // A build system's test, whose answer must also hold for files that bypass nvccw.
    bool is_feature_probe;
    bool is_relocatable; // -rdc=true or -dc
    bool is_32_bit;
    bool reads_stdin;
    bool writes_stdout; // its result, and not only messages
    bool keeps_intermediates;
    int dialect; // the year of -std, as 2017; 0 if none is given
} Job;

Job job_of(const Cmdline *line);
// By its suffix; LANGUAGE_NONE for an object, a library or anything else that is not source.
Language job_language_of_file(const char *path);
// As nvcc takes an argument of this command, which may have -x.
Language job_language(const Cmdline *line, const Arg *arg);
// The value of -o, or else the path that nvcc makes from `input`'s name, `suffix` and -odir.
const char *job_output(Arena *arena, const Cmdline *line, const char *input, const char *suffix);
// Whether its output is in a build folder of CMake's or setuptools', which link without nvcc.
bool job_is_linked_without_nvcc(const Cmdline *line);
// Whether it builds an extension of PyTorch's.
bool job_is_for_torch(const Cmdline *line);
