// Calls each function of the first header, and prints one field of each answer.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "negscope.h"

#define TRY(call) if ((call) != NEGSCOPE_OK) exit(__LINE__)

static negscope_workspace *open_model(const char *name) {
    const negscope_model *model;
    negscope_workspace *workspace;
    size_t size = negscope_model_size();
    TRY(negscope_model_builtin(name, malloc(size), size, &model));
    TRY(negscope_workspace_size(model, &size));
    TRY(negscope_workspace_init(model, malloc(size), size, &workspace));
    return workspace;
}

int main(void) {
    static char buffer[1 << 14];
    negscope_workspace *en = open_model("en");
    negscope_text text = {"No fever. She did not sign.", 27}, positive = {"No fever. She signed.", 21};

    negscope_results found;
    negscope_options options = {.size = sizeof options, .unit = NEGSCOPE_UNIT_CHARS};
    TRY(negscope_tag(en, text.data, text.size, &options, NULL, buffer, sizeof buffer, &found));
    printf("%zu %zu\n", found.count, found.negations[1].cue->start);
    TRY(negscope_interpret(en, text.data, text.size, NULL, NULL, buffer, sizeof buffer, &found));
    puts(found.negations[1].reading->counterpart);

    negscope_labelled words[] = {{{18, 21}, "RB"}, {{22, 26}, "VB"}}, roles[] = {{{18, 21}, "ARGM-NEG"}, {{22, 26}, "V"}};
    negscope_parse parse = {.size = sizeof parse, .words = words, .word_count = 2, .roles = roles, .role_count = 2};
    const negscope_reading *reading;
    size_t needed;
    TRY(negscope_interpret_parse(en, text.data, text.size, &parse, buffer, sizeof buffer, &reading, &needed));
    puts(reading->interpretations->role);

    negscope_span targets[] = {{3, 8}, {10, 13}};
    negscope_finding findings[2];
    negscope_check_options note = {.size = sizeof note};
    TRY(negscope_check(open_model("en-clinical"), text.data, text.size, &note, targets, 2, findings, NULL));
    printf("%d %d\n", findings[0].present, findings[1].present);

    negscope_comparison comparison;
    negscope_compare_options units = {.size = sizeof units, .unit = NEGSCOPE_UNIT_TOKENS};
    TRY(negscope_compare(en, text, &positive, 1, &units, &comparison, buffer, sizeof buffer, NULL));
    negscope_tally tally;
    negscope_features features;
    TRY(negscope_count(en, text, &tally));
    TRY(negscope_compare_source(en, tally, &positive, 1, &features));
    printf("%zu %d\n", comparison.differences->reference_cue.start, (int)features.difference);

    const negscope_model *model;
    TRY(negscope_model_load("x", 1, buffer, sizeof buffer, &model) != NEGSCOPE_NOT_A_MODEL);
    return strlen(negscope_status_message(NEGSCOPE_NOT_A_MODEL)) == 0;
}
