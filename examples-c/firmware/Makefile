# make tag.run INPUT=sentences.txt   builds the firmware, and runs it under QEMU
# The same goes for check.run. Everything is built in $(OUT).
ROOT := $(abspath ../..)
CARGO_TARGET_DIR ?= $(ROOT)/target
OUT := $(CARGO_TARGET_DIR)/firmware-example
TARGET := thumbv7em-none-eabihf
CFLAGS := -std=c11 -Os -Wall -Wextra -Werror -I$(ROOT)/include
BOARD := arm-none-eabi-gcc $(CFLAGS) -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 \
    -ffreestanding -nostdlib -T cortex-m4.ld -Wl,--gc-sections,-z,noexecstack
MODEL_tag := $(ROOT)/models/en-tiny.nsm
MODEL_check := $(OUT)/rules.nsm
FUNCTIONS = $(shell sed -nE 's,^[a-z].*[ *](negscope_[a-z_]+)[^a-z_ ;].*,\1,p' $(ROOT)/include/negscope.h)
CARGO := cd $(ROOT) && CARGO_TARGET_DIR=$(CARGO_TARGET_DIR) cargo

.SECONDARY:
.SECONDEXPANSION:
.PHONY: always

# The stem is the list of cargo features.
$(OUT)/libnegscope-%.a: always
	$(CARGO) rustc --quiet --locked --profile firmware --target $(TARGET) -p negscope-ffi \
	    --no-default-features --features $* --crate-type staticlib
	mkdir -p $(OUT) && cp $(CARGO_TARGET_DIR)/$(TARGET)/firmware/libnegscope.a $@

$(OUT)/host: always
	$(CARGO) build --quiet --locked --release
	mkdir -p $(OUT) && touch $@

$(OUT)/rules.nsm: $(OUT)/host
	$(CARGO_TARGET_DIR)/release/negscope rules --rules-only --output $@

$(OUT)/%.elf: %.c main.c cortex-m4.c model.S $(OUT)/libnegscope-%.a $$(MODEL_$$*)
	$(BOARD) -DMODEL='"$(MODEL_$*)"' $(filter-out %.nsm,$^) -o $@

$(OUT)/%-host: %.c main.c host.c model.S $(OUT)/host $$(MODEL_$$*)
	$(CC) $(CFLAGS) -DMODEL='"$(MODEL_$*)"' -DMODEL_SIZE=16384 -DWORKSPACE_SIZE=262144 $(filter %.c %.S,$^) \
	    $(CARGO_TARGET_DIR)/release/libnegscope.a -lpthread -ldl -lm -o $@

%.run: $(OUT)/%.elf
	cp $(INPUT) $(OUT)/input.txt
	cd $(OUT) && qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -nic none -icount shift=0 \
	    -chardev stdio,id=out -semihosting-config enable=on,chardev=out -kernel $< < /dev/null

%.run-on-host: $(OUT)/%-host
	$< < $(INPUT)

# Links every function with no `abort` to link against, which works only if no panic is reachable.
no-panic: $(OUT)/libnegscope-check,interpret,compare.a
	arm-none-eabi-ld --gc-sections -z noexecstack -e negscope_tag $< -o $(OUT)/everything.elf \
	    $(addprefix --require-defined=,$(FUNCTIONS))
