// Prints what each negated verb implies, the likeliest first:  ./interpret "John doesn't eat meat."
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "negscope.h"

static void check(negscope_status status) {
    if (status == NEGSCOPE_OK || status == NEGSCOPE_MORE) return;
    fprintf(stderr, "%s\n", negscope_status_message(status));
    exit(1);
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "John doesn't eat meat.";
    static char model_memory[1 << 14], workspace_memory[1 << 21], buffer[1 << 18];
    const negscope_model *model;
    negscope_workspace *workspace;
    check(negscope_model_builtin("en", model_memory, sizeof model_memory, &model));
    check(negscope_workspace_init(model, workspace_memory, sizeof workspace_memory, &workspace));

    negscope_results found;
    negscope_status status = NEGSCOPE_MORE;
    for (const negscope_cursor *from = NULL; status == NEGSCOPE_MORE; from = &found.next) {
        check(status = negscope_interpret(workspace, text, strlen(text), NULL, from, buffer, sizeof buffer, &found));
        for (size_t i = 0; i < found.count; i++) {
            const negscope_reading *reading = found.negations[i].reading;
            if (reading == NULL) continue;
            printf("%s\n", reading->counterpart);
            for (const negscope_interpretation *it = reading->interpretations; it < reading->interpretations + reading->count; it++)
                printf("  %.1f %-8s %s\n", it->score, it->role, it->text);
        }
    }
    return 0;
}
