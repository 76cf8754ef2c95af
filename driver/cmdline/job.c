#include "cmdline/job.h"

#include "base/version.h"

static const struct {
    OptionId option;
    Phase phase;
} phase_options[] = {
    {OPTION_VERSION, PHASE_NONE},
    {OPTION_HELP, PHASE_NONE},
    {OPTION_LIST_GPU_ARCH, PHASE_NONE},
    {OPTION_LIST_GPU_CODE, PHASE_NONE},
    {OPTION_PREPROCESS, PHASE_PREPROCESS},
    {OPTION_GENERATE_DEPENDENCIES, PHASE_PREPROCESS},
    {OPTION_GENERATE_NONSYSTEM_DEPENDENCIES, PHASE_PREPROCESS},
    {OPTION_PTX, PHASE_DEVICE_CODE},
    {OPTION_CUBIN, PHASE_DEVICE_CODE},
    {OPTION_OPTIX_IR, PHASE_DEVICE_CODE},
    {OPTION_LTOIR, PHASE_DEVICE_CODE},
    {OPTION_CUDA, PHASE_COMPILE},
    {OPTION_FATBIN, PHASE_COMPILE},
    {OPTION_COMPILE, PHASE_COMPILE},
    {OPTION_DEVICE_C, PHASE_COMPILE},
    {OPTION_DEVICE_W, PHASE_COMPILE},
    {OPTION_LIB, PHASE_COMPILE},
    {OPTION_DEVICE_LINK, PHASE_DEVICE_LINK},
};

Language job_language(const char *forced_by_x, const char *input)
{
    static const char *const host_suffixes[] = {".c", ".cc", ".cpp", ".cxx"};
    if (forced_by_x) // it covers every input, objects too
        return str_equal(forced_by_x, "cu") ? LANGUAGE_CUDA : LANGUAGE_HOST;
    for (size_t i = 0; i < COUNT_OF(host_suffixes); i++)
        if (str_ends_with(input, host_suffixes[i]))
            return LANGUAGE_HOST;
    return str_ends_with(input, ".cu") ? LANGUAGE_CUDA : LANGUAGE_NONE;
}

static int dialect_year(const char *name)
{
    int year = name ? version_parse(str_after(name, "++")).major : 0;
    return year ? 2000 + year : 0;
}

Job job_of(const Cmdline *line)
{
    const char *last[OPTION_COUNT] = {0};
    for (int id = 0; id < OPTION_COUNT; id++)
        last[id] = line->last[id] ? line->last[id]->value : NULL;

    Job job = {
        .is_rehearsal = last[OPTION_DRYRUN] || last[OPTION_CLEAN_TARGETS],
        .keeps_intermediates = last[OPTION_KEEP] || last[OPTION_SAVE_TEMPS],
        .dialect = dialect_year(last[OPTION_STD]),
    };
    LIST_EACH (const Arg, arg, line->args) {
        if (arg->kind != ARG_INPUT)
            continue;
        Language language = job_language(last[OPTION_X], arg->value);
        job.phase = PHASE_LINK;
        job.has_cuda_source |= language == LANGUAGE_CUDA;
        job.has_host_source |= language == LANGUAGE_HOST;
        job.reads_stdin |= str_equal(arg->value, "-") || str_equal(arg->value, "/dev/stdin");
    }
    for (size_t i = 0; i < COUNT_OF(phase_options); i++)
        if (last[phase_options[i].option] && phase_options[i].phase < job.phase)
            job.phase = phase_options[i].phase;

    const char *output = last[OPTION_OUTPUT_FILE];
    job.writes_stdout = output ? str_equal(output, "-") || str_equal(output, "/dev/stdout")
                               : job.phase == PHASE_PREPROCESS;
    return job;
}
