// Stands in for the Windows programs that cannot be had, and acts on the name of its file. Every
// call is recorded in the folder that STANDIN_LOG names.
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 32768, MOST_WORDS = 4096, LARGEST_FILE = 1 << 20 };

static wchar_t self[LONGEST];
static wchar_t *words[MOST_WORDS];
static int word_count;

static char *read_file(const wchar_t *path)
{
    FILE *file = _wfopen(path, L"rb");
    if (!file)
        return NULL;
    char *text = calloc(1, LARGEST_FILE + sizeof(wchar_t));
    fread(text, 1, LARGEST_FILE, file);
    fclose(file);
    return text;
}

static wchar_t *joined(const wchar_t *a, const wchar_t *b)
{
    static wchar_t pool[32 * LONGEST], *next = pool;
    wchar_t *text = next;
    next += swprintf(text, LONGEST, L"%ls%ls", a, b) + 1;
    return text;
}

// What the test wrote in a file beside this program, such as nvcc.exe.version.
static const char *script(const wchar_t *suffix)
{
    return read_file(joined(self, suffix));
}

// Adds the words of a command line that has no program at its start.
static void add_words(const wchar_t *text) // NOLINT(misc-no-recursion): response files
{
    int count = 0;
    wchar_t **argv = CommandLineToArgvW(joined(L"x ", text ? text : L""), &count);
    for (int i = 1; i < count; i++) {
        char *file = argv[i][0] == L'@' ? read_file(argv[i] + 1) : NULL;
        if (!file) {
            words[word_count++] = argv[i];
            continue;
        }
        wchar_t wide[LONGEST];
        for (char *end; (end = strpbrk(file, "\r\n"));)
            *end = ' ';
        bool has_mark = strncmp(file, "\xEF\xBB\xBF", 3) == 0;
        MultiByteToWideChar(has_mark ? CP_UTF8 : CP_ACP, 0, file + (has_mark ? 3 : 0), -1, wide,
                            LONGEST);
        free(file);
        add_words(wide);
    }
}

static const wchar_t *arguments(void)
{
    const wchar_t *line = GetCommandLineW();
    return *line == L'"' ? wcschr(line + 1, L'"') + 1 : line + wcscspn(line, L" ");
}

// What follows the last option that begins so, after - or /.
static const wchar_t *option(const wchar_t *name)
{
    for (int i = word_count - 1; i >= 0; i--)
        if (*words[i] && wcschr(L"-/", *words[i]) && !wcsncmp(words[i] + 1, name, wcslen(name)))
            return words[i] + 1 + wcslen(name);
    return NULL;
}

static void put(FILE *file, const wchar_t *tag, const wchar_t *text)
{
    fwrite(tag, sizeof *tag, wcslen(tag), file);
    fwrite(text, sizeof *text, wcslen(text) + 1, file);
}

static void record(void)
{
    const wchar_t *folder = _wgetenv(L"STANDIN_LOG");
    wchar_t text[LONGEST];
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    swprintf(text, LONGEST, L"%ls\\%020lld-%lu", folder ? folder : L"", now.QuadPart,
             GetCurrentProcessId());
    FILE *file = folder ? _wfopen(text, L"wb") : NULL;
    if (!file)
        return;
    GetCurrentDirectoryW(LONGEST, text);
    put(file, L"", self);
    put(file, L"", text);
    for (int i = 0; i < word_count; i++)
        put(file, L"A", words[i]);
    for (const wchar_t *at = GetEnvironmentStringsW(); *at; at += wcslen(at) + 1)
        put(file, L"E", at);
    fclose(file);
}

static DWORD run(const wchar_t *line, wchar_t *variables, const wchar_t *folder)
{
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status = 0;
    if (!CreateProcessW(NULL, joined(line, L""), NULL, NULL, true, CREATE_UNICODE_ENVIRONMENT,
                        variables, folder, &startup, &child)) {
        fprintf(stderr, "cannot start %ls: error %lu\n", line, GetLastError());
        return 127;
    }
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return status;
}

// Gives a test the say over a process: the file holds its line, folder and variables, in UTF-16,
// and gets its exit code, of which Linux would see only the low byte.
static int start(void)
{
    wchar_t *line = (wchar_t *)read_file(words[0]), *folder = line + wcslen(line) + 1;
    DWORD status = run(line, folder + wcslen(folder) + 1, folder);
    free(line);
    FILE *file = _wfopen(words[0], L"w");
    fprintf(file, "%lu", status);
    return fclose(file);
}

// Wine's cmd.exe ignores AutoRun. This one runs it first, as Windows' does unless given /d.
static int cmd(void)
{
    wchar_t autorun[LONGEST];
    DWORD size = sizeof autorun;
    const wchar_t *shell = L"C:\\windows\\system32\\cmd.exe",
                  *command = wcsstr(arguments(), L"/c ");
    if (!command || !wcscmp(words[0], L"/d") ||
        RegGetValueW(HKEY_CURRENT_USER, // NOLINT(performance-no-int-to-ptr)
                     L"Software\\Microsoft\\Command Processor", L"AutoRun", RRF_RT_REG_SZ, NULL,
                     autorun, &size))
        return (int)run(joined(shell, arguments()), NULL, NULL);
    if (!wcsncmp(autorun, L"exit ", 5))
        return (int)wcstol(autorun + 5, NULL, 10);
    return (int)run(joined(shell, arguments()), NULL,
                    wcsncmp(autorun, L"cd /d ", 6) ? NULL : autorun + 6);
}

// Without these two, the real one leaves out Build Tools and previews.
static int vswhere(void)
{
    bool is_asked_well = option(L"products") && option(L"prerelease") && !option(L"latest") &&
                         option(L"utf8") && option(L"property");
    fputs(is_asked_well ? script(L".instances") : "", stdout);
    return 0;
}

static int msc_ver(void)
{
    static char resource[LONGEST];
    VS_FIXEDFILEINFO *info = NULL;
    UINT size = 0;
    GetFileVersionInfoW(self, 0, sizeof resource, resource);
    VerQueryValueW(resource, L"\\", (void **)&info, &size);
    return HIWORD(info->dwFileVersionMS) * 100 + LOWORD(info->dwFileVersionMS);
}

static const wchar_t *mention(const wchar_t *part)
{
    for (int i = 0; i < word_count; i++)
        if (wcsstr(words[i], part))
            return wcsstr(words[i], part) + wcslen(part);
    return NULL;
}

static int number_after(const wchar_t *part)
{
    return mention(part) ? (int)wcstol(mention(part), NULL, 10) : 0;
}

// The numbers that follow two marks in a header, or false.
static bool read_limits(const wchar_t *path, const char *marks[2], long limits[2])
{
    char *header = read_file(path);
    const char *at = header;
    for (int i = 0; i < 2 && at; i++)
        if ((at = strstr(at, marks[i])))
            limits[i] = strtol(at + strlen(marks[i]), NULL, 10);
    free(header);
    return at != NULL;
}

// The checks in the toolkit's host_config.h and the STL's yvals_core.h, in their current form.
static bool passes_gates(void)
{
    long limits[2];
    for (int i = 0; i < word_count && !mention(L"__NV_NO_HOST_COMPILER_CHECK"); i++) {
        if (wcsncmp(words[i], L"-I", 2) != 0 ||
            !read_limits(joined(words[i] + 2, L"\\crt\\host_config.h"),
                         (const char *[]){"#if _MSC_VER < ", "_MSC_VER >= "}, limits) ||
            (msc_ver() >= limits[0] && msc_ver() < limits[1]))
            continue;
        fprintf(stderr, "host_config.h(164): fatal error C1189: #error:  -- unsupported Microsoft "
                        "Visual Studio version!\r\n");
        return false;
    }
    if (mention(L"_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH") ||
        !read_limits(joined(self, L"\\..\\..\\..\\..\\include\\yvals_core.h"),
                     (const char *[]){"_MAJOR__ < ", "_MINOR__ < "}, limits) ||
        number_after(L"__CUDACC_VER_MAJOR__=") * 100 + number_after(L"__CUDACC_VER_MINOR__=") >=
            limits[0] * 100 + limits[1])
        return true;
    fprintf(stderr,
            "yvals_core.h(902): error: static assertion failed with \"error STL1002: "
            "Unexpected compiler version, expected CUDA %ld.%ld or newer.\"\r\n",
            limits[0], limits[1]);
    return false;
}

// Knows the plain conditions in nvcc's probe of the host compiler, and passes other text through.
static void preprocess(const wchar_t *source, char *text)
{
    bool is_64_bit = wcsstr(self, L"64\\cl.") || wcsstr(self, L"64/cl.");
    bool is_live = true;
    printf("#line 1 \"%ls\"\n", wcsrchr(joined(L"\\", source), L'\\') + 1);
    for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        if (!strncmp(line, "#if", 3))
            is_live = strstr(line, "(_MSC_VER)") || strstr(line, "(_WIN32)") ||
                      (is_64_bit && strstr(line, "(_M_AMD64)"));
        else if (!strncmp(line, "#endif", 6))
            is_live = true;
        else if (is_live && strstr(line, " _MSC_VER"))
            printf("__NV_MSC_VER %d\n", msc_ver());
        else if (is_live && *line != '#')
            puts(line);
    }
}

static bool create(const wchar_t *path, const char *complaint)
{
    wchar_t full[LONGEST];
    GetFullPathNameW(path, LONGEST, full, NULL);
    FILE *file = _wfopen(full, L"wb");
    if (!file)
        printf("k.cu: fatal error %s '%ls'\r\n", complaint, full);
    return file && fprintf(file, "%d", msc_ver()) && !fclose(file);
}

static int write_outputs(void)
{
    const wchar_t *pdb = option(L"Fd") ? option(L"Fd") : L".\\";
    pdb += *pdb == L':';
    if (wcschr(L"\\/", pdb[wcslen(pdb) - 1]))
        pdb = joined(pdb, L"vc140.pdb");
    if ((option(L"Zi") || option(L"ZI")) && !create(pdb, "C1041: cannot open program database"))
        return 2;
    return option(L"Fo") && !create(option(L"Fo"), "C1083: Cannot open compiler generated file:");
}

static int cl(void)
{
    if (script(L".silent"))
        return 1;
    const wchar_t *source = NULL;
    bool preprocesses = false;
    for (int i = 0; i < word_count; i++) {
        preprocesses |= !wcscmp(words[i], L"-E");
        if (!wcscmp(words[i], L"-FI") || !wcscmp(words[i], L"-D") || !wcscmp(words[i], L"-I"))
            i++;
        else if (*words[i] && !wcschr(L"-/", *words[i]))
            source = words[i];
    }
    if (!source) {
        fprintf(stderr, "Optimierungscompiler von Microsoft (R) C/C++\r\n");
        return 0;
    }
    char *text = read_file(source);
    int status = 2;
    if (!text)
        fprintf(stderr, "c1xx: fatal error C1083: Cannot open source file: '%ls'\r\n", source);
    else if (mention(L"cuda_runtime.h") && !_wgetenv(L"INCLUDE"))
        fprintf(stderr, "fatal error C1034: crtdefs.h: no include path set\r\n");
    else if (mention(L"cuda_runtime.h") && !passes_gates())
        status = 2;
    else if (preprocesses)
        preprocess(source, text), status = 0;
    else
        status = write_outputs();
    free(text);
    return status;
}

// Any other program prints its .version, .help or .output, runs its .run, and ends with its
// .status. It succeeds in silence if it has the argument in its .cured.
static int scripted(void)
{
    const char *answer = option(L"-version") ? script(L".version") : NULL;
    if (option(L"-help"))
        answer = script(L".help") ? script(L".help") : "";
    if (answer)
        return fputs(answer, stdout) < 0;
    wchar_t cure[MAX_PATH];
    if (script(L".cured") && mbstowcs(cure, script(L".cured"), MAX_PATH) && mention(cure))
        return 0;
    fputs(script(L".output") ? script(L".output") : "", stderr);
    const wchar_t *line = (const wchar_t *)script(L".run");
    DWORD status = line ? run(line, NULL, NULL) : 0;
    if (script(L".waits"))
        Sleep(60000);
    return (int)(script(L".status") ? strtoul(script(L".status"), NULL, 0) : status);
}

int main(void)
{
    _setmode(1, _O_BINARY);
    _setmode(2, _O_BINARY);
    GetModuleFileNameW(NULL, self, LONGEST);
    const wchar_t *name = wcsrchr(self, L'\\') + 1;
    bool is_cl = !_wcsicmp(name, L"cl.exe");
    add_words(is_cl ? _wgetenv(L"CL") : NULL);
    add_words(arguments());
    add_words(is_cl ? _wgetenv(L"_CL_") : NULL);
    if (!wcscmp(name, L"launch.exe"))
        return start();
    if (!_wcsicmp(name, L"cmd.exe"))
        return cmd();
    record();
    return is_cl ? cl() : !wcscmp(name, L"vswhere.exe") ? vswhere() : scripted();
}
