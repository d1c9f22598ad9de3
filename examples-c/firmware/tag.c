// Prints the cue, scope and confidence of each negation in a line.
#include "board.h"
#include "negscope.h"

static void print_spans(const char *name, const negscope_span *spans, size_t count) {
    print(name);
    for (size_t i = 0; i < count; i++) {
        print_number(spans[i].start);
        print_number(spans[i].end);
    }
}

negscope_status answer(negscope_workspace *workspace, const char *line, size_t length) {
    static char buffer[640];
    negscope_results found;
    negscope_status status = NEGSCOPE_MORE;
    for (const negscope_cursor *from = NULL; status == NEGSCOPE_MORE; from = &found.next) {
        start_clock();
        status = negscope_tag(workspace, line, length, NULL, from, buffer, sizeof buffer, &found);
        stop_clock();
        for (const negscope_negation *it = found.negations; found.count > 0; it++, found.count--) {
            print_spans(" cue", it->cue, it->cue_count);
            print_spans(" scope", it->scope, it->scope_count);
            print(" confidence");
            print_number((size_t)(it->confidence * (1 << 24)));
        }
    }
    return status;
}
