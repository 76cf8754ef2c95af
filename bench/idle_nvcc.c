// A compiler that does as little as the wrappers in front of it will accept.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_warnings(long mebibytes)
{
    static const char line[] = "kernel.cu(12): warning #177-D: variable \"x\" was never referenced";
    static char buffer[1 << 16];
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    for (long bytes = 0; bytes < mebibytes << 20; bytes += (long)sizeof line)
        fprintf(stderr, "%s\n", line);
}

int main(int argc, char **argv)
{
    const char *flood = getenv("FLOOD_MIB");
    if (flood)
        print_warnings(strtol(flood, NULL, 10));

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--version") == 0)
            puts("Cuda compilation tools, release 13.0, V13.0.88");
        if (strcmp(argv[i], "-E") == 0) // how sccache tells compilers apart
            puts("compiler_id=nvcc\ncompiler_version=\"13.0\"");
        FILE *output = strcmp(argv[i - 1], "-o") == 0 ? fopen(argv[i], "w") : NULL;
        if (output) {
            fputs("object\n", output);
            fclose(output);
        }
    }
    return 0;
}
