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
    o.size = 0;
    EXPECT(negscope_check(w, text, size, &o, targets, 1, f, NULL), NEGSCOPE_INVALID_ARGUMENT);
}

int main(int argc, char **argv) {
    EXPECT(argc, 2);
    const negscope_model *model;
    bad_checks(open_model("en-clinical", &model));
    bad_calls(open_model("en", &model));
    bad_workspaces(model);
    bad_models(argv[1]);
    for (negscope_status a = NEGSCOPE_OK; a <= NEGSCOPE_INTERNAL_ERROR; a++)
        for (negscope_status b = -1; b < a; b++)
            EXPECT(strcmp(negscope_status_message(a), negscope_status_message(b)) != 0, 1);
    return 0;
}
