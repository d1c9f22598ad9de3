// Prints what a sentence negates:  ./tag "He was not driving the car."
#include <iostream>
#include "negscope.hpp"
int main(int argc, char **argv) {
    std::string_view text = argc > 1 ? argv[1] : "He was not driving the car and she left to go home.";
    negscope::Workspace workspace(negscope::Model::builtin("en").value());
    for (const auto &negation : workspace.tag(text).value())
        for (auto span : negation.scope) std::cout << negscope::slice(text, span) << '\n';
}
