// QEMU's mps2-an386, a Cortex-M4. It reads input.txt and prints through semihosting.
#include "board.h"

#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define SYSTICK ((volatile struct { uint32_t control, reload, value; } *)0xE000E010)
enum { SYS_OPEN = 1, SYS_WRITE0 = 4, SYS_READ = 6, SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
// SysTick counts down in 24 bits. Under -icount shift=0, a tick is 40 instructions.
enum { TICK_MASK = 0xFFFFFF, INSTRUCTIONS_PER_TICK = 40, PAINT = 0x5AFE5AFE };

extern uint32_t stack_bottom[], stack_top[], bss_start[], bss_end[];
static uint32_t input, started, ticks;
static bool failed;
int main(void);

static uint32_t semihost(uint32_t call, const void *argument) {
    register uint32_t r0 __asm__("r0") = call;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

int read_line(char *line, size_t capacity) {
    for (size_t length = 0; length < capacity; length++) {
        if (semihost(SYS_READ, (uint32_t[]){input, (uint32_t)&line[length], 1}) != 0) return -1;
        if (line[length] == '\n') return (int)length;
    }
    failed = true;
    return -1;
}

void print(const char *text) { semihost(SYS_WRITE0, text); }
void start_clock(void) { started = SYSTICK->value; }
void stop_clock(void) { ticks += (started - SYSTICK->value) & TICK_MASK; }

static void stop(uint32_t status) { semihost(SYS_EXIT_EXTENDED, (uint32_t[]){APPLICATION_EXIT, status}); }
static void fault(void) { stop(99); }

void reset(void) {
    CPACR |= 0xF << 20; // Turns the FPU on.
    __asm__ volatile("dsb; isb");
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
    volatile uint32_t *word = stack_bottom;
    while (word < (uint32_t *)__builtin_frame_address(0) - 64) *word++ = PAINT;
    SYSTICK->reload = TICK_MASK;
    SYSTICK->control = 5; // On, from the processor's clock.
    input = semihost(SYS_OPEN, (uint32_t[]){(uint32_t)"input.txt", 1, 9});

    uint32_t status = (uint32_t)main();
    for (word = stack_bottom; *word == PAINT;) word++;
    print("# stack");
    print_number((size_t)(stack_top - word) * sizeof *word);
    print(" instructions");
    print_number(ticks * INSTRUCTIONS_PER_TICK);
    print("\n");
    stop(word == stack_bottom || failed ? 98 : status);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
