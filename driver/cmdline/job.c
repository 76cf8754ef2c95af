#include "cmdline/job.h"

#include <string.h>

Language job_language_of_file(const char *path)
{
    if (str_ends_with(path, ".cu"))
        return LANGUAGE_CUDA;
    return str_matches_any(path, "*.c *.cc *.cpp *.cxx") ? LANGUAGE_HOST : LANGUAGE_NONE;
}

Language job_language(const Cmdline *line, const Arg *arg)
{
    const char *forced = cmdline_value(line, OPTION_X); // it covers every input, objects too
    if (arg->option != OPTION_INPUT)
        return LANGUAGE_NONE;
    if (forced)
        return str_equal(forced, "cu") ? LANGUAGE_CUDA : LANGUAGE_HOST;
    return job_language_of_file(arg->value);
}

const char *job_output(Arena *arena, const Cmdline *line, const char *input, const char *suffix)
{
    const char *folder = cmdline_value(line, OPTION_OUTPUT_DIRECTORY);
    if (cmdline_has(line, OPTION_OUTPUT_FILE))
        return cmdline_value(line, OPTION_OUTPUT_FILE);
    const char *name = path_name(line->platform, input), *dot = strrchr(name, '.');
    size_t stem_length = dot ? (size_t)(dot - name) : strlen(name);
    name = str_format(arena, "%.*s%s", (int)stem_length, name, suffix);
    return folder ? path_join(arena, line->platform, folder, name) : name;
}

static bool has_value(const Cmdline *line, OptionId option, const char *patterns)
{
    return cmdline_has(line, option) && str_matches_any(cmdline_value(line, option), patterns);
}

static int dialect_year(const char *name)
{
    int year = name ? version_parse(str_after(name, "++")).major : 0;
    return year ? 2000 + year : 0;
}

static bool writes_stdout(const Cmdline *line, const Job *job)
{
    static const char names[] = "/dev/stdout /dev/fd/1 /proc/self/fd/1";
    if (job->is_dependency_pass && cmdline_has(line, OPTION_DEPENDENCY_OUTPUT))
        return has_value(line, OPTION_DEPENDENCY_OUTPUT, names);
    if (!cmdline_has(line, OPTION_OUTPUT_FILE))
        return job->phase == PHASE_PREPROCESS;
    return has_value(line, OPTION_OUTPUT_FILE, "-") || has_value(line, OPTION_OUTPUT_FILE, names);
}

Job job_of(const Cmdline *line)
{
    // CMake's try_compile, autoconf's, Meson's and that of Rust's cc crate.
    static const char probe_files[] =
        "cmTC_* */cmTC_* conftest.* */conftest.* *meson-private/* */flag_check.*";
    Job job = {
        .is_feature_probe = has_value(line, OPTION_OUTPUT_FILE, probe_files),
        .is_dry_run = cmdline_has(line, OPTION_DRYRUN) || cmdline_has(line, OPTION_CLEAN_TARGETS),
        .is_dependency_pass = cmdline_has(line, OPTION_GENERATE_DEPENDENCIES) ||
                              cmdline_has(line, OPTION_GENERATE_NONSYSTEM_DEPENDENCIES),
        .is_relocatable = cmdline_has(line, OPTION_DEVICE_C) ||
                          has_value(line, OPTION_RELOCATABLE_DEVICE_CODE, "true"),
        .is_32_bit = cmdline_has(line, OPTION_M32) || has_value(line, OPTION_MACHINE, "32"),
        .keeps_intermediates =
            cmdline_has(line, OPTION_KEEP) || cmdline_has(line, OPTION_SAVE_TEMPS),
        .dialect = dialect_year(cmdline_value(line, OPTION_STD)),
    };
    CMDLINE_EACH (input, line, OPTION_INPUT) {
        Language language = job_language(line, input);
        job.phase = PHASE_LINK;
        job.has_cuda_source |= language == LANGUAGE_CUDA;
        job.has_host_source |= language == LANGUAGE_HOST;
        job.is_feature_probe |= str_matches_any(input->value, probe_files);
        job.reads_stdin |= str_matches_any(input->value, "- /dev/stdin");
    }
    for (OptionId id = FIRST_OPTION; id < OPTION_COUNT; id++) {
        if (!cmdline_has(line, id))
            continue;
        job.is_query |= options[id].is_query;
        if ((options[id].phase || options[id].is_query) && options[id].phase < job.phase)
            job.phase = options[id].phase;
    }
    job.writes_stdout = writes_stdout(line, &job);
    return job;
}

bool job_is_for_torch(const Cmdline *line)
{
    CMDLINE_EACH (macro, line, OPTION_DEFINE_MACRO)
        if (str_starts_with(macro->value, "TORCH_EXTENSION_NAME"))
            return true;
    return false;
}

bool job_is_linked_without_nvcc(const Cmdline *line)
{
    const char *output = cmdline_value(line, OPTION_OUTPUT_FILE);
    return job_is_for_torch(line) ||
           (output && str_matches_any(output, "*CMakeFiles* *temp.win* *temp.linux*"));
}
