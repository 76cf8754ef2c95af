#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (plan->facts->toolkit.version.major < 13)
        return;
    const char *code = removed_await(
        plan, STRS("*: *@*"),
        STRS("CUFFT_INCOMPLETE_PARAMETER_LIST", "CUFFT_PARSE_ERROR", "CUFFT_LICENSE_ERROR"));
    if (!code)
        return;
    removed_use_overlay(plan);
    // cufftXt.h reaches the real header directly.
    if (!plan->job.has_cuda_source || !plan->job.has_host_source)
        removed_use_header(plan, "root/include/cufft.h");
    removed_report(plan, SEVERITY_NOTE, code, "adding cuFFT's removed error codes");
}

const Rule rule_fft_codes = {
    {"NW512", "fft-codes", "the code names error codes that cuFFT no longer has",
     "CUDA 13 removed CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_PARSE_ERROR and CUFFT_LICENSE_ERROR,\n"
     "which old copies of helper_cuda.h list. nvccw adds them, with their old values.\n"},
    STAGE_BUILD,
    apply,
};
