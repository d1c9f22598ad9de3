// wrapper MODEL_FILE checks every function of negscope.hpp.
#include "negscope.hpp"  // First, to show that it needs no other header.

#include <fstream>
#include <list>
#include <sstream>
#include "expect.hpp"

using namespace negscope;

static_assert(!std::is_copy_constructible_v<Workspace> && std::is_nothrow_move_constructible_v<Workspace>);

// The model goes out of scope here, so every test also shows that a workspace keeps its model.
static Workspace builtin(const char *name) { return Workspace(Model::builtin(name).value()); }

template <class T> static negscope_status status(const Result<T> &result) { return result.error().status; }

static bool same(Span a, Span b) { return a.start == b.start && a.end == b.end; }

static std::string repeat(const std::string &text, size_t times) {
    std::string all;
    while (times--) all += text;
    return all;
}

static void slices() {
    EXPECT(slice("not so", {4, 6}) == "so" && slice("not so", {4, 99}) == "so");
    EXPECT(slice("not so", {7, 9}).empty() && slice("not so", {3, 1}).empty());
}

static void models(const char *path) {
    std::ostringstream stream;
    stream << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string file = stream.str();
    Workspace owning(Model::load(file).value()), borrowing(Model::borrow(file.data(), file.size()).value());
    EXPECT(owning.tag("It is not so.").value().size() == 1 && borrowing.tag("It is not so.").value().size() == 1);

    EXPECT(status(Model::load("")) == NEGSCOPE_NOT_A_MODEL);
    EXPECT(status(Model::borrow(file.data(), file.size() - 1)) == NEGSCOPE_TRUNCATED_MODEL);
    const auto unknown = Model::builtin("xx");
    EXPECT(!unknown && status(unknown) == NEGSCOPE_UNKNOWN_MODEL);
#ifdef __cpp_exceptions
    try {
        unknown.value();
        EXPECT(false);
    } catch (const std::runtime_error &error) {
        EXPECT(std::string_view(error.what()) == unknown.error().message());
    }
#endif
}

static void moves() {
    Model model = Model::builtin("en").value();
    Workspace first(std::move(model)), second = builtin("de-cues");
    second = std::move(first);
    EXPECT(second.get() && second.tag("It is not so.").value().size() == 1);
    EXPECT(!first.get() && status(first.tag("It is not so.")) == NEGSCOPE_NULL_POINTER);
    EXPECT(!model.get() && status(Workspace(model).count("no")) == NEGSCOPE_NULL_POINTER);
}

static void tags(Workspace &en) {
    const std::string_view text = "Zoë denies that he was not driving.";
    const auto found = builtin("en").tag(text).value();
    EXPECT(found.size() == 1 && slice(text, found[0].cue.at(0)) == "not" && !found[0].reading);
    EXPECT(slice(text, found[0].scope.back()) == "driving" && slice(text, found[0].sentence) == text);
    EXPECT(found[0].confidence > 0 && found[0].cue_class == NEGSCOPE_CLASS_NEGATION);
    const std::string_view fact = "He did not pay.";
    EXPECT(slice(fact, en.tag(fact).value().at(0).event.at(0)) == "pay");

    Options implicit;
    implicit.classes = NEGSCOPE_CLASS_IMPLICIT;
    implicit.unit = NEGSCOPE_UNIT_CHARS;
    implicit.cues_only = true;
    const auto denial = en.tag(text, implicit).value().at(0);
    EXPECT(same(denial.cue.at(0), {4, 10}) && denial.scope.empty());

    Options own;
    own.tokens = {{17, 19}, {20, 23}, {24, 27}, {28, 35}};
    EXPECT(same(en.tag(text, own).value().at(0).sentence, {17, 35}));
    EXPECT(status(en.tag("short", own)) == NEGSCOPE_INVALID_SPAN);
    EXPECT(status(en.tag("not \xff")) == NEGSCOPE_INVALID_UTF8);
    EXPECT(en.tag({}).value().empty());

    // These results fill the buffer several times.
    const std::string sentence = "He was not there. ";
    const auto many = en.tag(repeat(sentence, 500)).value();
    EXPECT(many.size() == 500);
    for (size_t i = 0; i < many.size(); i++) EXPECT(many[i].cue.at(0).start == i * sentence.size() + 7);
}

// One reading of a sentence with this word in it is larger than a new workspace's buffer.
static const std::string LONG_WORD(20000, 'm');

static void interprets(Workspace &en) {
    const std::string_view text = "John doesn't eat meat.";
    const Reading reading = en.interpret(text).value().at(0).reading.value();
    EXPECT(reading.counterpart == "John eats meat." && slice(text, reading.verb) == "eat");
    EXPECT(std::any_of(reading.interpretations.begin(), reading.interpretations.end(), [&](const auto &it) {
        return it.role == "ARG1" && slice(text, it.span) == "meat" && it.text == "John eats something, but not meat.";
    }));
    EXPECT(reading.interpretations.front().score >= reading.interpretations.back().score);
    EXPECT(status(en.interpret("not \xff")) == NEGSCOPE_INVALID_UTF8);

    const std::string story = "It is not so. John doesn't eat " + LONG_WORD + ". I do not go.";
    const auto grown = builtin("en").interpret(story).value();
    EXPECT(grown.size() == 3 && grown[1].reading.value().counterpart == "John eats " + LONG_WORD + ".");
}

static void interprets_parses() {
    for (const std::string &object : {std::string("meat"), LONG_WORD}) {
        const std::string text = "John does not eat " + object;
        const Span john{0, 4}, does{5, 9}, no{10, 13}, eat{14, 17}, meat{18, text.size()};
        Parse parse{{{john, "NNP"}, {does, "VBZ"}, {no, "RB"}, {eat, "VB"}, {meat, "NN"}},
                    {{{0, text.size()}, "S"}, {john, "NP"}, {{5, text.size()}, "VP"}, {meat, "NP"}},
                    {{john, "ARG0"}, {no, "ARGM-NEG"}, {eat, "V"}, {meat, "ARG1"}}};
        Workspace en = builtin("en");
        EXPECT(en.interpret_parse(text, parse).value().counterpart.find("John eats " + object) == 0);
        parse.roles.resize(1);
        EXPECT(status(en.interpret_parse(text, parse)) == NEGSCOPE_NO_NEGATED_VERB);
    }
}

static void checks() {
    Workspace clinical = builtin("en-clinical");
    const std::string_view note = "Zoë has a cough but no fever.";
    const auto findings = clinical.check(note, {{24, 29}, {11, 16}}).value();
    EXPECT(findings.at(0).status == NEGSCOPE_NEGATED && slice(note, findings[0].cue) == "no" && findings.at(1).present);
    const auto family = clinical.check("é gout", {{2, 6}}, {"Family history", NEGSCOPE_UNIT_CHARS}).value();
    EXPECT(family.at(0).other_person && same(family[0].span, {2, 6}));
    const Error error = clinical.check(note, {{11, 16}, {24, 99}}).error();
    EXPECT(error.status == NEGSCOPE_INVALID_SPAN && error.bad_target == 1);
    EXPECT(clinical.check(note, {}).value().empty());
}

static void compares(Workspace &en) {
    const std::string_view reference = "He did not pay the bill.";
    const auto lost = en.compare(reference, "He paid the bill.");
    const auto added = en.compare("He paid.", "▁He ▁ne ver ▁paid .", NEGSCOPE_UNIT_TOKENS);
    EXPECT(lost->error && lost->mismatch >= 0.5f && lost->differences.at(0).kind == NEGSCOPE_DROPPED);
    EXPECT(slice(reference, lost->differences[0].reference_cue) == "not");
    EXPECT(added->differences.at(0).kind == NEGSCOPE_ADDED && same(added->differences[0].hypothesis_cue, {1, 3}));

    const auto all = en.compare_all(reference, {"He didn't pay the bill.", "He paid the bill."}).value();
    EXPECT(all.size() == 2 && !all[0].error && all[1].mismatch == lost->mismatch);
    EXPECT(en.compare_all(reference, std::list<std::string>{"He paid."}).value().at(0).error);
    EXPECT(en.compare_all(reference, {}).value().empty());
    EXPECT(status(en.compare_all(reference, {"fine", "\xff"})) == NEGSCOPE_INVALID_UTF8);
    EXPECT(status(en.compare(reference, "", 99)) == NEGSCOPE_INVALID_ARGUMENT);

    // Four differences each are more than the wrapper makes room for at first.
    const std::vector<const char *> list(200, "He paid. She came. We ate. They slept.");
    const auto grown = builtin("en").compare_all("He did not pay. She never came. We did not eat. Nobody slept.", list);
    EXPECT(grown->size() == 200 && grown->front().differences.size() == 4 && grown->back().differences.size() == 4);
}

static void compares_sources(Workspace &en) {
    Workspace de = builtin("de-cues");
    const Tally source = de.count("Er hat nicht bezahlt.").value();
    EXPECT(source.words == 1 && status(de.count("\xff")) == NEGSCOPE_INVALID_UTF8);
    const Features lost = en.compare_source(source, "He paid.").value();
    EXPECT(lost.error && lost.difference == -1);
    const auto all = en.compare_source_all({1, 0}, {"He did not pay.", "He paid."}).value();
    EXPECT(all.size() == 2 && !all[0].error && all[0].scope_tokens > 0 && all[1].mismatch == lost.mismatch);
    EXPECT(status(en.compare_source(source, "\xff")) == NEGSCOPE_INVALID_UTF8);
    EXPECT(status(de.interpret("Er hat nicht bezahlt.")) == NEGSCOPE_MISSING_STAGE);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    Workspace en = builtin("en");
    slices();
    models(argv[1]);
    moves();
    tags(en);
    interprets(en);
    interprets_parses();
    checks();
    compares(en);
    compares_sources(en);
}
