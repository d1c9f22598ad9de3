// Puts the file that MODEL names into read-only memory.
    .section .rodata.model, "a"
    .balign 4
    .global model_start, model_end
model_start:
    .incbin MODEL
model_end:
    .section .note.GNU-stack, ""
