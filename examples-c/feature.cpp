// A decoder's feature function, which any thread may call: from 0, the negations agree, to -1, they do not.
#include <future>
#include <iostream>
#include "negscope.hpp"

// One model for the program, and a workspace for each thread.
static negscope::Workspace &english() {
    static const negscope::Model model = negscope::Model::builtin("en").value();
    thread_local negscope::Workspace workspace(model);
    return workspace;
}

// A hypothesis that cannot be read, such as one that is not UTF-8, gets the worst score.
static float with_reference(std::string_view reference, std::string_view hypothesis) {
    const auto comparison = english().compare(reference, hypothesis);
    return comparison ? -comparison->mismatch : -1;
}

static float with_source(negscope::Tally source, std::string_view hypothesis) {
    const auto features = english().compare_source(source, hypothesis);
    return features ? -features->mismatch : -1;
}

int main() {
    // A source is counted once, for all its hypotheses.
    negscope::Workspace german(negscope::Model::builtin("de-cues").value());
    const negscope::Tally source = german.count("Er hat die Rechnung nicht bezahlt.").value();

    const auto verdict = [](float score) { return score > -0.5f ? "good" : "bad"; };
    for (const char *hypothesis : {"He paid the bill.", "▁He ▁didn ' t ▁pay ▁the ▁bill ."}) {
        auto by_reference = std::async(std::launch::async, with_reference, "He did not pay the bill.", hypothesis);
        auto by_source = std::async(std::launch::async, with_source, source, hypothesis);
        std::cout << verdict(by_reference.get()) << ' ' << verdict(by_source.get()) << ": " << hypothesis << '\n';
    }
}
