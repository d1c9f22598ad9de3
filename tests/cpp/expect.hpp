// EXPECT ends the test at the first claim that is false, and says which.
#pragma once
#include <cstdio>
#include <cstdlib>

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

inline void expect(bool holds, const char *file, int line, const char *claim) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: expected %s\n", file, line, claim);
    std::exit(1);
}
