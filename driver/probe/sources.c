#include "probe/sources.h"

#include "os/fs.h"
#include "toolchain/scan.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    size_t looks, bytes; // a look is one path tried
} Budget;

// For each source, with its headers. docs/limits.md states the second.
static const Budget glance_budget = {48, 256 << 10}, scan_budget = {4096, 4 << 20};

enum { LARGEST_LIBRARY = 512 << 20 };

typedef struct {
    Arena *arena;
    Platform platform;
    StrList folders, opened;
    Budget left;
    bool is_cut_short;
} Reader;

static StrList values_of(Arena *arena, const Cmdline *line, OptionId option)
{
    StrList values = {0};
    if (!cmdline_has(line, option))
        return values;
    values.items =
        list_reserve(arena, NULL, 0, line->args.count, &values.capacity, sizeof *values.items);
    LIST_EACH (const Arg, arg, line->args)
        if (arg->option == option && option_is_one_value(arg->value))
            strlist_push(arena, &values, arg->value);
        else if (arg->option == option)
            strlist_extend(arena, &values, option_values(arena, option, arg->value));
    return values;
}

static Reader reader_open(Arena *arena, const Cmdline *line, Budget budget)
{
    Reader reader = {arena, line->platform, values_of(arena, line, OPTION_INCLUDE_PATH),
                     .left = budget};
    strlist_extend(arena, &reader.folders, values_of(arena, line, OPTION_SYSTEM_INCLUDE));
    return reader;
}

static bool holds(Reader *reader, const char *folder, const char *name)
{
    reader->is_cut_short |= !reader->left.looks;
    if (!reader->left.looks)
        return false;
    reader->left.looks--;
    return fs_info(path_join(reader->arena, reader->platform, folder, name)).kind == FILE_REGULAR;
}

static SourceFile read_once(Reader *reader, const char *path)
{
    Buffer contents = {0};
    if (strlist_contains(reader->opened, path))
        return (SourceFile){0};
    strlist_push(reader->arena, &reader->opened, path);
    if (fs_read(reader->arena, path, reader->left.bytes, &contents)) {
        reader->is_cut_short = true;
        return (SourceFile){0};
    }
    reader->left.bytes -= contents.count;
    return (SourceFile){path, buffer_text(&contents)};
}

// <vector> and <cuda/std/array> have no dot.
static bool is_library_header(const char *name)
{
    return !strchr(name, '.') || str_starts_with(name, "thrust/") || str_starts_with(name, "cub/");
}

// An Includer, which passes over the toolkit's headers.
static SourceFile read_header(void *context, const char *from, const char *name, bool is_quoted)
{
    Reader *reader = context;
    Arena *arena = reader->arena;
    if (!is_quoted && is_library_header(name))
        return (SourceFile){0};
    const char *near = path_parent(arena, reader->platform, from);
    if (is_quoted && holds(reader, near, name))
        return read_once(
            reader, str_equal(near, ".") ? name : path_join(arena, reader->platform, near, name));
    LIST_EACH (const char *, folder, reader->folders)
        if (holds(reader, *folder, name))
            return holds(reader, *folder,
                         str_starts_with(name, "cublas") ? "cublas_api.h" : "cuda.h")
                       ? (SourceFile){0}
                       : read_once(reader, path_join(arena, reader->platform, *folder, name));
    return (SourceFile){0};
}

// What the compiler reads for one input: the line's -D, -U and -include, and then the input.
static SourceFile unit_of(Arena *arena, const Cmdline *line, const char *input, bool has_macros)
{
    static const struct {
        OptionId option;
        const char *opening, *closing;
    } directives[] = {
        {OPTION_DEFINE_MACRO, "#define ", "\n"},
        {OPTION_UNDEFINE_MACRO, "#undef ", "\n"},
        {OPTION_PRE_INCLUDE, "#include \"", "\"\n"},
    };
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (!has_macros && directives[i].option != OPTION_PRE_INCLUDE)
            continue;
        StrList values = values_of(arena, line, directives[i].option);
        LIST_EACH (const char *, value, values) {
            bool is_define = directives[i].option == OPTION_DEFINE_MACRO;
            buffer_add_text(arena, &text, directives[i].opening);
            buffer_add_text(arena, &text,
                            !is_define            ? *value
                            : strchr(*value, '=') ? str_replace(arena, *value, "=", " ")
                                                  : str_format(arena, "%s 1", *value));
            buffer_add_text(arena, &text, directives[i].closing);
        }
    }
    return (SourceFile){"", str_format(arena, "%s#include \"%s\"\n", buffer_text(&text), input)};
}

// Reads no token, so it follows an #include in a comment or a dead branch as well.
static bool glance_finds_cublas(Arena *arena, const Cmdline *line, SourceFile unit)
{
    Reader reader = reader_open(arena, line, glance_budget);
    LIST(SourceFile) files = {0};
    LIST_PUSH(arena, &files, unit);
    for (size_t i = 0; i < files.count; i++) {
        SourceFile file = files.items[i];
        if (strstr(file.text, "cublas") ||
            (strstr(file.text, "__host__") && strstr(file.text, "cudaDeviceSynchronize")))
            return true;
        for (const char *at = file.text; reader.left.looks && (at = str_after(at, "#include"));) {
            at += strspn(at, " \t");
            if (*at != '"' && *at != '<')
                continue;
            SourceFile header =
                read_header(&reader, file.path, str_until(arena, at + 1, "\">\n"), *at == '"');
            if (header.text)
                LIST_PUSH(arena, &files, header);
        }
    }
    return false;
}

static DeviceCall surest_call(Arena *arena, const Cmdline *line, bool glances_first)
{
    const Arg *forced = cmdline_last(line, OPTION_X);
    DeviceCall surest = {0};
    LIST_EACH (const Arg, arg, line->args) {
        if (arg->kind != ARG_INPUT || surest.certainty == CALL_CERTAIN ||
            job_language(forced ? forced->value : NULL, arg->value) != LANGUAGE_CUDA)
            continue;
        if (glances_first &&
            !glance_finds_cublas(arena, line, unit_of(arena, line, arg->value, false)))
            continue;
        SourceFile unit = unit_of(arena, line, arg->value, true);
        Reader reader = reader_open(arena, line, scan_budget);
        DeviceCall call = scan_for_device_call(arena, unit, read_header, &reader);
        if (reader.is_cut_short && call.certainty) // the rest may give the name another meaning
            call.certainty = CALL_POSSIBLE;
        if (scan_is_surer(call, surest))
            surest = call;
    }
    return surest;
}

DeviceCall sources_scan(const Prober *prober, const Cmdline *line)
{
    return surest_call(prober->arena, line, false);
}

static const char *find_cublas_headers(Arena *arena, const Cmdline *line)
{
    Reader reader = reader_open(arena, line, glance_budget);
    LIST_EACH (const char *, folder, reader.folders)
        if (holds(&reader, *folder, "cublas_api.h"))
            return *folder;
    return NULL;
}

// Each member holds the linker directive /FAILIFMISMATCH:"_MSC_VER=1600".
static const char *read_stamp(Arena *arena, const char *path)
{
    Buffer bytes = {0};
    if (fs_read(arena, path, LARGEST_LIBRARY, &bytes))
        return "";
    for (size_t at = 0; at < bytes.count; at += strlen(bytes.items + at) + 1) {
        const char *stamp = str_after(bytes.items + at, "_MSC_VER=");
        if (stamp)
            return str_until(arena, stamp, "\" ");
    }
    return "";
}

static int library_stamp(const Prober *prober, const Toolkit *toolkit, const Cmdline *line)
{
    Arena *arena = prober->arena;
    const Arg *machine = cmdline_last(line, OPTION_MACHINE);
    const char *path = str_format(arena, "%s/../lib/%s/cublas_device.lib", toolkit->bin,
                                  machine && str_equal(machine->value, "32") ? "Win32" : "x64");
    FileInfo info = fs_info(path);
    if (info.kind != FILE_REGULAR)
        return 0;
    const char *entry = str_hash(
        arena, str_format(arena, "%s %" PRIu64 " %" PRIu64, path, info.size, info.changed));
    const char *stamp = prober->is_afresh ? NULL : cache_get(arena, &prober->cache, entry);
    if (!stamp) {
        stamp = read_stamp(arena, path);
        cache_put(arena, &prober->cache, entry, stamp);
    }
    return version_parse(stamp).major;
}

Sources sources_probe(const Prober *prober, const Facts *facts, const Cmdline *line)
{
    Phase phase = job_of(line).phase;
    Sources sources = {0};
    if (phase == PHASE_PREPROCESS)
        return sources;
    sources.call = surest_call(prober->arena, line, true);
    if (sources.call.certainty || phase >= PHASE_DEVICE_LINK)
        sources.cublas_headers = find_cublas_headers(prober->arena, line);
    if (line->platform == PLATFORM_WINDOWS && facts->toolkit.bin)
        sources.library_stamp = library_stamp(prober, &facts->toolkit, line);
    return sources;
}
