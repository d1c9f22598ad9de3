// time TASK MODEL FILE SECONDS does through C what `negscope bench --whole` does through Rust, and
// prints the median microseconds of a call.
#define _POSIX_C_SOURCE 199309L
#include <time.h>
#include "setup.h"

enum { TARGET_LETTERS = 8, MOST_CALLS = 1 << 20 };
static char buffer[1 << 18];
static double times[MOST_CALLS];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static size_t find_targets(const char *text, size_t size, negscope_span *targets) {
    size_t count = 0;
    for (size_t start = 0, end = 0; end <= size; end++) {
        if (end < size && (unsigned)((text[end] | 0x20) - 'a') < 26) continue;
        if (end - start >= TARGET_LETTERS) targets[count++] = (negscope_span){start, end};
        start = end + 1;
    }
    return count;
}

int main(int argc, char **argv) {
    EXPECT(argc, 5);
    const negscope_model *model;
    negscope_workspace *workspace = open_model(argv[2], &model);
    size_t size, calls = 0;
    const char *task = argv[1], *text = read_file(argv[3], &size);
    negscope_span *targets = malloc((size / TARGET_LETTERS + 1) * sizeof *targets);
    size_t count = find_targets(text, size, targets);
    negscope_finding *findings = malloc((count + 1) * sizeof *findings);
    bool checks = !strcmp(task, "check"), compares = !strcmp(task, "compare"), tags = !strcmp(task, "tag");
    for (double deadline = now() + 1e6 * atof(argv[4]), before; calls < MOST_CALLS && ((before = now()) < deadline || !calls);) {
        negscope_status status = NEGSCOPE_MORE;
        negscope_text whole = {text, size};
        negscope_comparison comparison;
        negscope_results found;
        if (checks) status = negscope_check(workspace, text, size, NULL, targets, count, findings, NULL);
        if (compares) status = negscope_compare(workspace, whole, &whole, 1, NULL, &comparison, NULL, 0, NULL);
        for (const negscope_cursor *from = NULL; status == NEGSCOPE_MORE; from = &found.next)
            status = (tags ? negscope_tag : negscope_interpret)(workspace, text, size, NULL, from, buffer, sizeof buffer, &found);
        times[calls++] = now() - before;
        EXPECT(status, NEGSCOPE_OK);
    }
    qsort(times, calls, sizeof *times, ascending);
    printf("%f\n", times[calls / 2]);
    return 0;
}
