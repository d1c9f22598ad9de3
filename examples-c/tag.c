// Prints the negations of a sentence:  ./tag "He was not driving the car."
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "negscope.h"

static void check(negscope_status status) {
    if (status == NEGSCOPE_OK || status == NEGSCOPE_MORE) return;
    fprintf(stderr, "%s\n", negscope_status_message(status));
    exit(1);
}

static void print(const char *name, const char *text, const negscope_span *spans, size_t count) {
    printf("%s:", name);
    for (size_t i = 0; i < count; i++)
        printf(" %.*s", (int)(spans[i].end - spans[i].start), text + spans[i].start);
    printf("\n");
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "He was not driving the car and she left to go home.";
    static char model_memory[1 << 14], workspace_memory[1 << 21], buffer[1 << 14];
    const negscope_model *model;
    negscope_workspace *workspace;
    check(negscope_model_builtin("en", model_memory, sizeof model_memory, &model));
    check(negscope_workspace_init(model, workspace_memory, sizeof workspace_memory, &workspace));

    negscope_results found;
    negscope_status status = NEGSCOPE_MORE;
    for (const negscope_cursor *from = NULL; status == NEGSCOPE_MORE; from = &found.next) {
        check(status = negscope_tag(workspace, text, strlen(text), NULL, from, buffer, sizeof buffer, &found));
        for (size_t i = 0; i < found.count; i++) {
            print("cue", text, found.negations[i].cue, found.negations[i].cue_count);
            print("scope", text, found.negations[i].scope, found.negations[i].scope_count);
        }
    }
    return 0;
}
