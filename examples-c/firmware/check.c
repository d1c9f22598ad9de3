// Prints the status of the target in a line such as "10 15 She has no fever.", and whether it is present.
#include "board.h"
#include "negscope.h"

static size_t read_number(const char **at, const char *end) {
    size_t number = 0;
    while (*at < end && *(*at)++ != ' ') number = 10 * number + (size_t)((*at)[-1] - '0');
    return number;
}

negscope_status answer(negscope_workspace *workspace, const char *line, size_t length) {
    static const char *const names[] = {"affirmed", "negated", "uncertain"};
    const char *end = line + length;
    negscope_span target;
    target.start = read_number(&line, end);
    target.end = read_number(&line, end);
    negscope_finding finding;
    start_clock();
    negscope_status status = negscope_check(workspace, line, (size_t)(end - line), NULL, &target, 1, &finding, NULL);
    stop_clock();
    if (status == NEGSCOPE_OK) {
        print(names[finding.status]);
        print(finding.present ? ", present" : ", not present");
    }
    return status;
}
