/* The budget. The board has more, so only these lengths enforce it. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    /* The stack is lowest, so an overflow leaves RAM and cannot run into other data. */
    .stack (NOLOAD) : { stack_bottom = .; . += 27K; stack_top = .; } > RAM
    .bss (NOLOAD) : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM
    .data : { *(.data*) } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "the start-up code copies no data")
