// What only a real Windows can show: junctions, and NVIDIA's and our files for MSBuild.
#include "commands/doctor/examine.h"

#include "commands/commands.h"
#include "engine/shims.h"
#include "os/system.h"

#include <string.h>

enum { MSBUILD_SECONDS = 120 };

static Finding *add_check(Doctor *doctor, const char *name)
{
    Finding *finding = checkup_add(doctor->checkup, SECTION_WINDOWS, name);
    checkup_text(doctor->checkup, finding, "check", name);
    return finding;
}

static void add_system(Doctor *doctor)
{
    Arena *arena = doctor->invocation->arena;
    const char *code_page = system_registry_text(
        arena, "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage", "ACP");
    add_check(doctor, "system")->summary = str_format(
        arena, "nvccw " NVCCW_VERSION " on %s, %s, code page %s", system_description(arena),
        doctor->invocation->env.processor, code_page ? code_page : "unknown");
}

static void add_junction(Doctor *doctor)
{
    Arena *arena = doctor->invocation->arena;
    const char *folder =
        str_format(arena, "%s\\junction-%d", doctor->planner.library_dir, system_process_id());
    const char *target = str_format(arena, "%s\\target", folder),
               *link = str_format(arena, "%s\\link", folder);
    const char *failure = fs_make_folders(arena, str_format(arena, "%s\\inner", target));
    failure = failure ? failure : fs_link(target, link);
    if (!failure && fs_info(str_format(arena, "%s\\inner", link)).kind != FILE_FOLDER)
        failure = "it does not lead to its target";
    fs_remove_tree(arena, folder);
    Finding *finding = add_check(doctor, "junction");
    if (failure)
        finding_set(
            finding, STATUS_WARNING,
            str_format(arena,
                       "none can be made (%s), so `nvccw setup` copies the toolkit's folders",
                       failure),
            "to save space, put the root on a local NTFS drive");
    else
        finding_set(finding, STATUS_OK, "one can be made and followed", NULL);
}

static const char *last_match(Arena *arena, const char *pattern)
{
    StrList matches = fs_glob(arena, pattern);
    return matches.count ? matches.items[matches.count - 1] : NULL;
}

// Returns NVIDIA's props file for the toolkit in use, or NULL.
static const char *add_integration(Doctor *doctor, const char *studio)
{
    Arena *arena = doctor->invocation->arena;
    const char *root = path_parent(arena, PLATFORM_WINDOWS, doctor->toolkit->bin);
    const char *name =
        str_format(arena, "CUDA %s.props", version_text(arena, doctor->toolkit->version));
    const char *installed = last_match(
        arena,
        str_format(arena, "%s\\MSBuild\\Microsoft\\VC\\*\\BuildCustomizations\\%s", studio, name));
    if (!installed) // Visual Studio 2017
        installed = last_match(
            arena, str_format(arena, "%s\\Common7\\IDE\\VC\\VCTargets\\BuildCustomizations\\%s",
                              studio, name));
    const char *shipped = last_match(
        arena, str_format(arena, "%s\\extras\\visual_studio_integration\\MSBuildExtensions\\%s",
                          root, name));
    Finding *finding = add_check(doctor, "integration");
    if (installed)
        finding_set(finding, STATUS_OK, installed, NULL);
    else
        finding_set(
            finding, STATUS_WARNING,
            str_format(
                arena,
                "%s has no %s, so CMake's Visual Studio generator may say \"No CUDA toolset found\"",
                studio, name),
            shipped
                ? str_format(arena, "configure with nvccw's toolchain file, or with -T cuda=\"%s\"",
                             root)
                : "run CUDA's installer with 'Visual Studio Integration' selected, or configure with -G Ninja");
    return installed ? installed : shipped;
}

// MSBuild reads variables as properties, and /p: would cut a path at a comma or a semicolon.
static void add_import(Doctor *doctor, const char *msbuild, const char *props)
{
    Invocation *invocation = doctor->invocation;
    Arena *arena = invocation->arena;
    Plan plan = {arena, &(Facts){.shim_dir = doctor->planner.shim_dir}, .env = invocation->env};
    Finding *finding = add_check(doctor, "import");
    finding->summary = "not tried, since nvccw's files cannot be written";
    if (!shims_unpack(&plan, "msbuild", &(Diagnostics){0}))
        return;
    env_set(arena, &plan.env, "CudaProps", props);
    env_set(arena, &plan.env, "CudaTargets",
            str_format(arena, "%.*stargets", (int)(strlen(props) - strlen("props")), props));
    env_set(arena, &plan.env, "NvccwPath", invocation->env.self);
    StrList argv = STRS(msbuild, plan_shim_path(&plan, "msbuild\\check.proj"), "/t:NvccwCheck",
                        "/nologo", "/v:minimal", "/nodeReuse:false");
    const char *output = "";
    if (exit_is_success(
            process_capture(arena, (Command){argv, plan.env}, MSBUILD_SECONDS, &output))) {
        finding_set(finding, STATUS_OK,
                    "MSBuild loads nvccw.targets, and has every target that it hooks", NULL);
        return;
    }
    finding_set(finding, STATUS_WARNING, "MSBuild cannot use nvccw.targets with this toolkit",
                "report this output to nvccw's maintainers");
    const Message *error = output_first_error(output_read(arena, output, strlen(output)));
    strlist_push(arena, &finding->details, error ? error->text : str_until(arena, output, "\r\n"));
}

void examine_windows(Doctor *doctor)
{
    Arena *arena = doctor->invocation->arena;
    add_system(doctor);
    add_junction(doctor);
    const char *studio = doctor->newest_msvc.toolset.installation;
    const char *msbuild =
        studio ? last_match(arena, str_format(arena, "%s\\MSBuild\\*\\Bin\\MSBuild.exe", studio))
               : NULL;
    const char *props =
        msbuild && doctor->toolkit && doctor->toolkit->bin ? add_integration(doctor, studio) : NULL;
    if (props)
        add_import(doctor, msbuild, props);
    else
        add_check(doctor, "import")->summary =
            msbuild ? "not tried, since NVIDIA's files for MSBuild are absent"
                    : "not tried, since no MSBuild was found";
}
