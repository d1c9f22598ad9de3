# `make install PREFIX=DIR` builds the C and C++ library and installs it. CMakeLists.txt does the work.
PREFIX ?= /usr/local
BUILD ?= target/cmake
CARGO_TARGET_DIR ?= target

.PHONY: all install

all:
	cmake -B "$(BUILD)" -DCMAKE_INSTALL_LIBDIR=lib -DNEGSCOPE_CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)"
	+cmake --build "$(BUILD)"

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"
