// What the C tests share. Memory is exactly the size asked for, at an odd address, and dirty.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "negscope.h"

#define EXPECT(actual, expected) expect((long)(actual), (long)(expected), __LINE__)

static void expect(long actual, long expected, int line) {
    if (actual == expected) return;
    fprintf(stderr, "line %d: got %ld, expected %ld\n", line, actual, expected);
    exit(1);
}

static char *awkward_memory(size_t size) {
    return (char *)memset(malloc(size + 1), 0xA5, size + 1) + 1;
}

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL && fseek(file, 0, SEEK_END) == 0, 1);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = awkward_memory(*size);
    EXPECT(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

static negscope_workspace *open_model(const char *name, const negscope_model **model) {
    negscope_workspace *workspace;
    size_t size = negscope_model_size();
    EXPECT(negscope_model_builtin(name, awkward_memory(size), size, model), NEGSCOPE_OK);
    EXPECT(negscope_workspace_size(*model, &size), NEGSCOPE_OK);
    EXPECT(negscope_workspace_init(*model, awkward_memory(size), size, &workspace), NEGSCOPE_OK);
    return workspace;
}
