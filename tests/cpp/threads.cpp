// Checks that eight threads on one model give the answers of one.
#include <sstream>
#include <thread>
#include "expect.hpp"
#include "negscope.hpp"

static const std::vector<std::string_view> TEXTS{
    "He did not pay the bill.",          "He paid the bill.",           "He left without paying the bill.",
    "Nobody said that it was unsafe.",   "I don't think that she came.", "She came , but didn &apos;t stay .",
    "▁It ▁is ▁ne ver ▁too ▁late ▁to ▁pay", "It is neither cheap nor good."};

// Everything that a decoder could ask, with the floats in full.
static std::string answers(const negscope::Model &model) {
    negscope::Workspace workspace(model);
    std::ostringstream out;
    out << std::hexfloat;
    for (const auto text : TEXTS) {
        for (const auto &comparison : workspace.compare_all(text, TEXTS).value()) {
            out << comparison.mismatch << ' ';
            for (const auto &difference : comparison.differences)
                out << difference.kind << ' ' << difference.hypothesis_cue.start << ' ' << difference.severity << ' ';
        }
        for (const auto &features : workspace.compare_source_all(workspace.count(text).value(), TEXTS).value())
            out << features.mismatch << ' ' << features.confidence << ' ' << features.scope_tokens << ' ';
        for (const auto &negation : workspace.interpret(text).value()) {
            for (const auto span : negation.scope) out << negscope::slice(text, span) << ' ';
            if (negation.reading) out << negation.reading->counterpart << ' ';
        }
    }
    return out.str();
}

int main() {
    const auto model = negscope::Model::builtin("en").value();
    const std::string expected = answers(model);
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; i++)
        threads.emplace_back([&] {
            for (int round = 0; round < 5; round++) EXPECT(answers(model) == expected);
        });
    for (auto &thread : threads) thread.join();
}
