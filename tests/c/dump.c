// dump FILE BUFFER_SIZE UNIT prints a file's negations as JSON, one on each line.
#include "setup.h"

static void print_spans(const char *name, const negscope_span *spans, size_t count) {
    printf("\"%s\":[", name);
    for (size_t i = 0; i < count; i++) printf("%s[%zu,%zu]", i ? "," : "", spans[i].start, spans[i].end);
    printf("],");
}

int main(int argc, char **argv) {
    EXPECT(argc, 4);
    const negscope_model *model;
    negscope_workspace *workspace = open_model("en", &model);
    size_t text_size, buffer_size = (size_t)atol(argv[2]);
    char *text = read_file(argv[1], &text_size), *buffer = awkward_memory(buffer_size);
    negscope_options options = {.size = sizeof options, .unit = (uint32_t)atoi(argv[3])};

    negscope_results found;
    for (const negscope_cursor *from = NULL;; from = &found.next) {
        negscope_status status = negscope_tag(workspace, text, text_size, &options, from, buffer, buffer_size, &found);
        for (size_t i = 0; i < found.count; i++) {
            const negscope_negation *n = &found.negations[i];
            printf("{");
            print_spans("cue", n->cue, n->cue_count);
            print_spans("scope", n->scope, n->scope_count);
            print_spans("event", n->event, n->event_count);
            printf("\"confidence\":%.9g}\n", n->confidence);
        }
        if (status == NEGSCOPE_OK) return 0;
        if (status == NEGSCOPE_RESULTS_TOO_SMALL) {
            EXPECT(found.needed > buffer_size, 1);
            buffer = awkward_memory(buffer_size = found.needed);
        } else {
            EXPECT(status, NEGSCOPE_MORE);
        }
    }
}
