#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    if (plan->facts->toolkit.version.major < 13)
        return;
    const char *field =
        removed_await(plan, STRS("*: *cudaDeviceProp*member*@*", "*'@'*'cudaDeviceProp'*"),
                      STRS("clockRate", "memoryClockRate", "computeMode", "deviceOverlap",
                           "kernelExecTimeoutEnabled", "maxTexture1DLinear",
                           "singleToDoublePrecisionPerfRatio", "cooperativeMultiDeviceLaunch"));
    if (!field)
        return;
    removed_use_overlay(plan);
    // cublas_v2.h and others reach the real header directly, so ours must come before them.
    if (!plan->job.has_cuda_source)
        removed_use_header(plan, "root/include/driver_types.h");
    removed_report(plan, SEVERITY_NOTE, str_format(plan->arena, "cudaDeviceProp.%s", field),
                   "adding the removed fields, which this file's cudaGetDeviceProperties fills");
}

const Rule rule_device_fields = {
    {"NW502", "device-fields", "the code reads fields of cudaDeviceProp that CUDA 13 removed",
     "nvccw adds clockRate, memoryClockRate, computeMode and the five others, without changing\n"
     "the structure's size or layout, and cudaGetDeviceProperties fills them from the device's\n"
     "attributes. A file that compiles as it is stays untouched, so if such a file fills a\n"
     "structure for another to read, those fields are zero. For such a project, run\n"
     "`nvccw setup DIR` and give every file -I DIR/include.\n"},
    STAGE_BUILD,
    apply,
};
