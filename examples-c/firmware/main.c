// Loads the model, and gives each line of input to tag.c or check.c. Nothing here uses a heap.
#include "board.h"
#include "negscope.h"

#ifndef WORKSPACE_SIZE
#define WORKSPACE_SIZE NEGSCOPE_FIRMWARE_WORKSPACE_SIZE
#define MODEL_SIZE NEGSCOPE_FIRMWARE_MODEL_SIZE
#endif

negscope_status answer(negscope_workspace *workspace, const char *line, size_t length);

// The workspace is on this function's stack, so loading the model can use that memory first.
__attribute__((noinline)) static negscope_status answer_all(const negscope_model *model) {
    char memory[WORKSPACE_SIZE], line[400];
    negscope_workspace *workspace;
    negscope_status status = negscope_workspace_init(model, memory, sizeof memory, &workspace);
    for (int length; status == NEGSCOPE_OK && (length = read_line(line, sizeof line)) >= 0;) {
        status = answer(workspace, line, (size_t)length);
        print("\n");
    }
    return status;
}

int main(void) {
    static char memory[MODEL_SIZE];
    const negscope_model *model;
    negscope_status status = negscope_model_load(model_start, (size_t)(model_end - model_start), memory, sizeof memory, &model);
    if (status == NEGSCOPE_OK) status = answer_all(model);
    if (status != NEGSCOPE_OK) print(negscope_status_message(status));
    return status;
}
