// Runs commands in turns, and prints each one's median CPU time (children included) and peak
// memory.
//
//     measure ROUNDS [--next LABEL [NAME=value]... PROGRAM [WORD]...]... [--with WORD...]
//
// The words after --with go to every command. A word that ends in # gets the round's number there.

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CONTENDERS = 16, MOST_ROUNDS = 2000 };

typedef struct {
    const char *label;
    char **words;
    size_t count;
    double milliseconds[MOST_ROUNDS];
    long peak_kib;
} Contender;

static char *numbered(char *word, int round)
{
    size_t length = strlen(word);
    if (!length || word[length - 1] != '#')
        return word;
    char *result = NULL;
    return asprintf(&result, "%.*s%d", (int)length - 1, word, round) < 0 ? word : result;
}

static void become(const Contender *contender, char **argv, int round)
{
    size_t first = 0;
    while (first < contender->count && strchr(contender->words[first], '='))
        putenv(numbered(contender->words[first++], round));
    for (size_t i = contender->count; i > first; i--)
        *--argv = numbered(contender->words[i - 1], round);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execvp(argv[0], argv);
    _exit(127);
}

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// `common` has room before it for any contender's words.
static bool run(Contender *contender, char **common, int round)
{
    pid_t child = fork();
    if (child == 0)
        become(contender, common, round);
    int status = -1;
    struct rusage usage = {0};
    wait4(child, &status, 0, &usage);
    contender->milliseconds[round] = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    // The first round fills caches, and its probes' memory is not the wrapper's.
    if (round > 0 && usage.ru_maxrss > contender->peak_kib)
        contender->peak_kib = usage.ru_maxrss;
    if (status != 0)
        fprintf(stderr, "measure: %s failed, with wait status %d\n", contender->label, status);
    return status == 0;
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(int argc, char **argv)
{
    static Contender contenders[MOST_CONTENDERS];
    int rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, count = 0, at = 2;
    for (; at < argc && strcmp(argv[at], "--with") != 0; at++) {
        if (strcmp(argv[at], "--next") == 0 && at + 1 < argc && count < MOST_CONTENDERS) {
            contenders[count].label = argv[++at];
            contenders[count++].words = argv + at + 1;
        } else if (count) {
            contenders[count - 1].count++;
        }
    }
    if (rounds < 1 || rounds >= MOST_ROUNDS || !count) {
        fputs("usage: measure ROUNDS --next LABEL COMMAND... [--with WORD...]\n", stderr);
        return 2;
    }

    char **copy = memcpy(calloc((size_t)argc + 2, sizeof *copy), argv, (size_t)argc * sizeof *copy);
    bool is_sound = true;
    for (int round = 0; round <= rounds && is_sound; round++)
        for (int i = 0; i < count && is_sound; i++)
            is_sound = run(&contenders[(i + round) % count], copy + at + 1, round);
    for (int i = 0; i < count && is_sound; i++) {
        double *times = contenders[i].milliseconds + 1;
        qsort(times, (size_t)rounds, sizeof *times, ascending);
        printf("%s\t%.3f\t%ld\n", contenders[i].label, times[rounds / 2], contenders[i].peak_kib);
    }
    free(copy);
    return !is_sound;
}
