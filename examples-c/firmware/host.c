// The board as a desktop program, whose answers the firmware's must equal.
#include <stdio.h>
#include <string.h>
#include "board.h"

int read_line(char *line, size_t capacity) {
    return fgets(line, (int)capacity, stdin) && strchr(line, '\n') ? (int)strcspn(line, "\n") : -1;
}

void print(const char *text) { fputs(text, stdout); }
void start_clock(void) {}
void stop_clock(void) {}
