// What a command line asks nvcc to do.
#pragma once

#include "cmdline/cmdline.h"

// How far nvcc goes, in order.
typedef enum {
    PHASE_NONE,        // it only answers a question, or has no input
    PHASE_PREPROCESS,  // -E, -M
    PHASE_DEVICE_CODE, // -ptx, -cubin
    PHASE_COMPILE,     // -c, -dc, -fatbin, -lib
    PHASE_DEVICE_LINK, // -dlink
    PHASE_LINK,
} Phase;

typedef enum { LANGUAGE_NONE, LANGUAGE_HOST, LANGUAGE_CUDA } Language;

typedef struct {
    Phase phase;
    bool has_cuda_source; // only these meet the toolkit's check of the host compiler
    bool has_host_source;
    bool is_rehearsal; // --dryrun and -clean run no compiler, so they pass where a build fails
    bool reads_stdin;
    bool writes_stdout;
    bool keeps_intermediates;
    int dialect; // the year of -std, as 2017; 0 if none is given
} Job;

Job job_of(const Cmdline *line);
// LANGUAGE_NONE for an object, a library or anything else that is not source.
Language job_language(const char *forced_by_x, const char *input);
