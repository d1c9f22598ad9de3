// statuses MODEL_FILE checks that each kind of bad input gets its own status.
#include "setup.h"

static void bad_models(const char *path) {
    const negscope_model *model;
    size_t size, room = negscope_model_size();
    char *file = read_file(path, &size), *memory = awkward_memory(room);
    EXPECT(negscope_model_load(file, size, memory, room, &model), NEGSCOPE_OK);
    EXPECT(negscope_model_load(file, size, memory, room - 1, &model), NEGSCOPE_MODEL_MEMORY_TOO_SMALL);
    EXPECT(model == NULL, 1);
    EXPECT(negscope_model_load(file, size - 1, memory, room, &model), NEGSCOPE_TRUNCATED_MODEL);
    EXPECT(negscope_model_load(file + 1, size - 1, memory, room, &model), NEGSCOPE_NOT_A_MODEL);
    EXPECT(negscope_model_load(NULL, 0, memory, room, &model), NEGSCOPE_NOT_A_MODEL);
    EXPECT(negscope_model_load(NULL, size, memory, room, &model), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_model_load(file, size, NULL, room, &model), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_model_load(file, size, memory, room, NULL), NEGSCOPE_NULL_POINTER);
    file[size / 2] ^= 1;
    EXPECT(negscope_model_load(file, size, memory, room, &model), NEGSCOPE_DAMAGED_MODEL);
    file[8] += 1;
    EXPECT(negscope_model_load(file, size, memory, room, &model), NEGSCOPE_NEWER_MODEL);
    EXPECT(negscope_model_builtin("xx", memory, room, &model), NEGSCOPE_UNKNOWN_MODEL);
    EXPECT(negscope_model_builtin(NULL, memory, room, &model), NEGSCOPE_NULL_POINTER);
}

static void bad_workspaces(const negscope_model *model) {
    negscope_workspace *workspace;
    size_t size;
    EXPECT(negscope_workspace_size(NULL, &size), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_workspace_size(model, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_workspace_size(model, &size), NEGSCOPE_OK);
    char *memory = awkward_memory(size);
    EXPECT(negscope_workspace_init(model, memory, size - 1, &workspace), NEGSCOPE_WORKSPACE_TOO_SMALL);
    EXPECT(workspace == NULL, 1);
    EXPECT(negscope_workspace_init(model, NULL, 0, &workspace), NEGSCOPE_WORKSPACE_TOO_SMALL);
    EXPECT(negscope_workspace_init(model, NULL, size, &workspace), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_workspace_init(NULL, memory, size, &workspace), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_workspace_init(model, memory, size, NULL), NEGSCOPE_NULL_POINTER);
}

static void bad_calls(negscope_workspace *w) {
    char buffer[1024];
    negscope_results r;
    const char *text = "He denies it is not so";
    size_t size = strlen(text);
    EXPECT(negscope_tag(w, NULL, 0, NULL, NULL, NULL, 0, &r), NEGSCOPE_OK);
    EXPECT(r.count, 0);
    EXPECT(negscope_tag(NULL, text, size, NULL, NULL, buffer, sizeof buffer, &r), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_tag(w, NULL, size, NULL, NULL, buffer, sizeof buffer, &r), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_tag(w, text, size, NULL, NULL, NULL, sizeof buffer, &r), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_tag(w, text, size, NULL, NULL, buffer, sizeof buffer, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_tag(w, text, (size_t)-1, NULL, NULL, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_ARGUMENT);
    EXPECT(negscope_tag(w, "not \xff", 5, NULL, NULL, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_UTF8);
    EXPECT(negscope_tag(w, text, size, NULL, NULL, buffer, 8, &r), NEGSCOPE_RESULTS_TOO_SMALL);
    EXPECT(negscope_tag(w, text, size, NULL, &r.next, awkward_memory(r.needed), r.needed, &r), NEGSCOPE_OK);
    EXPECT(r.count, 1);
    EXPECT(negscope_tag(w, text, size, NULL, NULL, buffer, sizeof buffer, (void *)((char *)&r + 1)), NEGSCOPE_INVALID_ARGUMENT);
    negscope_cursor foreign = {{1, 2, 2, 99}};
    EXPECT(negscope_tag(w, text, size, NULL, &foreign, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_ARGUMENT);

    negscope_options o = {0};
    EXPECT(negscope_tag(w, text, size, &o, NULL, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_ARGUMENT);
    o = (negscope_options){.size = sizeof o, .unit = 9};
    EXPECT(negscope_tag(w, text, size, &o, NULL, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_ARGUMENT);
    o = (negscope_options){.size = sizeof o, .classes = NEGSCOPE_CLASS_IMPLICIT, .cues_only = 1};
    EXPECT(negscope_tag(w, text, size, &o, NULL, buffer, sizeof buffer, &r), NEGSCOPE_OK);
    EXPECT(r.count == 1 && r.negations->cue->start == 3 && r.negations->scope_count == 0, 1);
    EXPECT(r.negations->cue_class, NEGSCOPE_CLASS_IMPLICIT);

    negscope_span tokens[] = {{10, 12}, {13, 15}, {16, 19}, {20, 22}};
    o = (negscope_options){.size = sizeof o, .tokens = tokens, .token_count = 4};
    EXPECT(negscope_tag(w, text, size, &o, NULL, buffer, sizeof buffer, &r), NEGSCOPE_OK);
    EXPECT(r.count == 1 && r.negations->sentence.start == 10, 1);
    tokens[3].end = 23;
    EXPECT(negscope_tag(w, text, size, &o, NULL, buffer, sizeof buffer, &r), NEGSCOPE_INVALID_SPAN);
}

static void bad_checks(negscope_workspace *w) {
    const char *text = "\xF0\x9F\x98\x80 no h/o gout";
    size_t size = strlen(text), bad = 9;
    negscope_span targets[] = {{10, 14}, {0, 2}};
    negscope_finding f[2];
    negscope_check_options o = {.size = sizeof o, .section = "FHx", .section_size = 3, .unit = NEGSCOPE_UNIT_UTF16};
    EXPECT(negscope_check(w, text, size, &o, targets, 2, f, NULL), NEGSCOPE_OK);
    EXPECT(f[0].status == NEGSCOPE_NEGATED && f[0].cue.start == 3 && f[0].historical_cue.end == 9, 1);
    EXPECT(f[0].historical && !f[0].hypothetical && f[0].other_person && !f[0].present, 1);
    EXPECT(f[1].status == NEGSCOPE_AFFIRMED && f[1].span.end == 2, 1);
    EXPECT(negscope_check(w, text, size, NULL, targets, 2, f, &bad), NEGSCOPE_INVALID_SPAN);
    EXPECT(bad, 1);
    EXPECT(negscope_check(w, NULL, 0, NULL, NULL, 0, NULL, NULL), NEGSCOPE_OK);
    EXPECT(negscope_check(NULL, text, size, NULL, targets, 1, f, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_check(w, NULL, size, NULL, targets, 1, f, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_check(w, text, size, NULL, NULL, 1, f, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_check(w, text, size, NULL, targets, 1, NULL, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_check(w, text + 1, size - 1, NULL, targets, 1, f, NULL), NEGSCOPE_INVALID_UTF8);
    EXPECT(negscope_check(w, text, size, NULL, (void *)((char *)targets + 1), 1, f, NULL), NEGSCOPE_INVALID_ARGUMENT);
    o.size = 0;
    EXPECT(negscope_check(w, text, size, &o, targets, 1, f, NULL), NEGSCOPE_INVALID_ARGUMENT);
}

static void bad_interpretations(negscope_workspace *w) {
    const char *text = "Zo\xC3\xA9 did not sign. Nor did I. She never will agree.";
    size_t size = strlen(text), needed;
    static char buffer[1 << 14];
    negscope_results r;
    EXPECT(negscope_interpret(w, NULL, 0, NULL, NULL, NULL, 0, &r), NEGSCOPE_OK);
    EXPECT(negscope_interpret(NULL, text, size, NULL, NULL, buffer, sizeof buffer, &r), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_interpret(w, text, size, NULL, NULL, buffer, sizeof buffer, NULL), NEGSCOPE_NULL_POINTER);
    // Whatever the buffer's size, a call gives right results or names a size that is enough.
    for (size_t room = 0; room < 2500; room += 7) {
        negscope_status status = negscope_interpret(w, text, size, NULL, NULL, awkward_memory(room), room, &r);
        if (status == NEGSCOPE_RESULTS_TOO_SMALL)
            status = negscope_interpret(w, text, size, NULL, NULL, awkward_memory(r.needed), r.needed, &r);
        EXPECT(status == NEGSCOPE_OK || status == NEGSCOPE_MORE, 1);
        EXPECT(strcmp(r.negations->reading->counterpart, "Zo\xC3\xA9 signed."), 0);
        EXPECT(r.count < 2 || r.negations[1].reading == NULL, 1);
    }

    negscope_labelled words[] = {{{0, 4}, "NNP"}, {{5, 8}, "VBD"}, {{9, 12}, "RB"}, {{13, 17}, "VB"}};
    negscope_labelled roles[] = {{{0, 4}, "ARG0"}, {{9, 12}, "ARGM-NEG"}, {{13, 17}, "V"}};
    negscope_parse p = {.size = sizeof p, .words = words, .word_count = 4, .roles = roles, .role_count = 3};
    const negscope_reading *reading;
    EXPECT(negscope_interpret_parse(w, text, size, &p, NULL, 0, &reading, &needed), NEGSCOPE_RESULTS_TOO_SMALL);
    EXPECT(reading == NULL, 1);
    EXPECT(negscope_interpret_parse(w, text, size, &p, awkward_memory(needed), needed, &reading, &needed), NEGSCOPE_OK);
    EXPECT(reading->count == 2 && reading->counterpart_size == 11 && reading->verb.start == 13, 1);
    EXPECT(negscope_interpret_parse(w, text, size, NULL, buffer, sizeof buffer, &reading, &needed), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_interpret_parse(w, text, size, &p, buffer, sizeof buffer, NULL, &needed), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_interpret_parse(w, text, size, (void *)((char *)&p + 1), NULL, 0, &reading, &needed), NEGSCOPE_INVALID_ARGUMENT);
    EXPECT(negscope_interpret_parse(w, NULL, 0, &p, buffer, sizeof buffer, &reading, &needed), NEGSCOPE_INVALID_SPAN);
    p.role_count = 2;
    EXPECT(negscope_interpret_parse(w, text, size, &p, buffer, sizeof buffer, &reading, &needed), NEGSCOPE_NO_NEGATED_VERB);
}

static void bad_comparisons(negscope_workspace *w) {
    negscope_text reference = {"He ran.", 7}, empty = {NULL, 0}, missing = {NULL, 3}, broken = {"\xff", 1};
    negscope_text list[] = {{"He ne@@ ver ran .", 17}, {NULL, 0}};
    negscope_comparison c[2];
    negscope_compare_options o = {.size = sizeof o, .unit = NEGSCOPE_UNIT_TOKENS};
    size_t needed;
    EXPECT(negscope_compare(w, empty, NULL, 0, NULL, NULL, NULL, 0, NULL), NEGSCOPE_OK);
    EXPECT(negscope_compare(w, reference, list, 2, &o, c, NULL, 0, NULL), NEGSCOPE_OK);
    EXPECT(c[0].error && c[0].count == 1 && c[0].differences == NULL && c[1].mismatch == 0, 1);
    EXPECT(negscope_compare(w, reference, list, 2, &o, c, awkward_memory(9), 9, &needed), NEGSCOPE_RESULTS_TOO_SMALL);
    EXPECT(negscope_compare(w, reference, list, 2, &o, c, awkward_memory(needed), needed, &needed), NEGSCOPE_OK);
    EXPECT(c->differences->kind == NEGSCOPE_ADDED && c->differences->hypothesis_cue.end == 3, 1);
    EXPECT(negscope_compare(NULL, reference, list, 2, NULL, c, NULL, 0, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_compare(w, missing, list, 2, NULL, c, NULL, 0, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_compare(w, reference, NULL, 2, NULL, c, NULL, 0, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_compare(w, reference, list, 2, NULL, NULL, NULL, 0, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_compare(w, reference, list, 1, NULL, (void *)((char *)c + 1), NULL, 0, NULL), NEGSCOPE_INVALID_ARGUMENT);
    EXPECT(negscope_compare(w, reference, &broken, 1, NULL, c, NULL, 0, NULL), NEGSCOPE_INVALID_UTF8);

    negscope_tally tally;
    negscope_features f[2];
    EXPECT(negscope_count(w, empty, &tally), NEGSCOPE_OK);
    EXPECT(negscope_count(w, missing, &tally), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_count(NULL, reference, &tally), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_count(w, reference, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_count(w, list[0], &tally), NEGSCOPE_OK);
    EXPECT(negscope_compare_source(w, tally, list, 2, f), NEGSCOPE_OK);
    EXPECT(!f[0].error && f[1].error && f[1].difference == -1, 1);
    EXPECT(negscope_compare_source(w, tally, NULL, 0, NULL), NEGSCOPE_OK);
    EXPECT(negscope_compare_source(w, tally, list, 2, NULL), NEGSCOPE_NULL_POINTER);
    EXPECT(negscope_compare_source(w, tally, &broken, 1, f), NEGSCOPE_INVALID_UTF8);
    EXPECT(negscope_compare_source(w, tally, (void *)((char *)list + 1), 1, f), NEGSCOPE_INVALID_ARGUMENT);
}

int main(int argc, char **argv) {
    EXPECT(argc, 2);
    const negscope_model *model;
    bad_checks(open_model("en-clinical", &model));
    bad_calls(open_model("en", &model));
    bad_interpretations(open_model("en", &model));
    bad_comparisons(open_model("en", &model));
    bad_workspaces(model);
    bad_models(argv[1]);
    for (negscope_status a = NEGSCOPE_OK; a <= NEGSCOPE_NO_NEGATED_VERB; a++)
        for (negscope_status b = -1; b < a; b++)
            EXPECT(strcmp(negscope_status_message(a), negscope_status_message(b)) != 0, 1);
    return 0;
}
