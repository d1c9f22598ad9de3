// What the two programs need of a board. cortex-m4.c and host.c each provide it.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads a line of input without its line break. Returns its length, or -1 at the end or if it is too long.
int read_line(char *line, size_t capacity);
void print(const char *text);
// Adds the time between the two calls to what the board reports at the end.
void start_clock(void);
void stop_clock(void);

// The bytes of the model file, which stay in flash.
extern const unsigned char model_start[], model_end[];

static inline void print_number(size_t number) {
    char digits[24] = {0}, *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + number % 10); while (number /= 10);
    *--first = ' ';
    print(first);
}
