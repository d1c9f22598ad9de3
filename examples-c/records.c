// A record processor: many threads, one model, and a workspace for each thread.
//
// Each line of standard input is START END and a tab, then a note; START and END are the byte
// offsets of one finding. Each line of output is the answer for that record, in order.
//
//   printf '3 8\tNo fever.\n' | ./records
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include "negscope.h"

enum { THREADS = 8, BATCH = 4096 };

typedef struct {
    char *line;
    size_t capacity, size;
    negscope_status status;
    negscope_finding finding;
} record;

typedef struct {
    pthread_t thread;
    void *memory;
    negscope_workspace *workspace;
    record *first, *end;
} worker;

static void require(negscope_status status) {
    if (status == NEGSCOPE_OK) return;
    fprintf(stderr, "%s\n", negscope_status_message(status));
    exit(2);
}

static void *work(void *argument) {
    worker *self = argument;
    for (record *r = self->first; r != self->end; r++) {
        char *rest;
        negscope_span target;
        target.start = strtoul(r->line, &rest, 10);
        target.end = strtoul(rest, &rest, 10);
        if (*rest != '\t') {
            r->status = NEGSCOPE_INVALID_SPAN;
            continue;
        }
        const char *note = rest + 1;
        size_t size = r->size - (size_t)(note - r->line);
        r->status = negscope_check(self->workspace, note, size, NULL, &target, 1, &r->finding, NULL);
    }
    return NULL;
}

static size_t read_batch(record *records) {
    size_t count = 0;
    for (ssize_t size; count < BATCH; records[count++].size = (size_t)size) {
        size = getline(&records[count].line, &records[count].capacity, stdin);
        if (size < 0) break;
    }
    return count;
}

// Returns whether every record had an answer. No line of output holds a note's text.
static bool write_batch(const record *records, size_t count) {
    static const char *const statuses[] = {"affirmed", "negated", "uncertain"};
    bool all_answered = true;
    for (const record *r = records; r != records + count; r++) {
        if (r->status == NEGSCOPE_OK) {
            printf("%s\t%s\n", statuses[r->finding.status], r->finding.present ? "present" : "not present");
        } else {
            printf("error\t%s\n", negscope_status_message(r->status));
            all_answered = false;
        }
    }
    return all_answered;
}

int main(void) {
    const negscope_model *model;
    void *model_memory = malloc(negscope_model_size());
    require(negscope_model_builtin("en-clinical", model_memory, negscope_model_size(), &model));

    worker workers[THREADS];
    size_t size;
    require(negscope_workspace_size(model, &size));
    for (worker *w = workers; w != workers + THREADS; w++) {
        w->memory = malloc(size);
        require(negscope_workspace_init(model, w->memory, size, &w->workspace));
    }

    static record records[BATCH];
    bool all_answered = true;
    for (size_t count; (count = read_batch(records)) > 0;) {
        for (size_t i = 0; i < THREADS; i++) {
            workers[i].first = records + count * i / THREADS;
            workers[i].end = records + count * (i + 1) / THREADS;
            if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) {
                fprintf(stderr, "cannot start a thread\n");
                return 2;
            }
        }
        for (size_t i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
        all_answered &= write_batch(records, count);
    }

    for (size_t i = 0; i < BATCH; i++) free(records[i].line);
    for (size_t i = 0; i < THREADS; i++) free(workers[i].memory);
    free(model_memory);
    return all_answered ? 0 : 1;
}
