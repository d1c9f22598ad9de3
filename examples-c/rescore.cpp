// Adds a negation feature to a Moses or Marian n-best list, and can rerank by it. The two formats are
//
//   Moses:   id ||| hypothesis ||| features ||| total [||| segmentation] [||| alignment]
//   Marian:  id ||| hypothesis [||| alignment] [||| WordScores= ...] ||| features ||| total
//
// so in both the total is the first lone number after the third field, and the features stand just before it.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include "negscope.hpp"

namespace {

using negscope::Result;
using negscope::slice;
using negscope::Span;

constexpr const char *USAGE = R"(Usage: rescore --references FILE [--weight W] < LIST
       rescore --sources FILE --language de|es|fr [--weight W] < LIST

Adds "Negation= X" to each line of a Moses or Marian n-best list of English hypotheses. X runs from 0, the
negations agree, to -1, they do not. FILE has a line for each sentence id, from 0. With --weight, it adds W times X
to each total and sorts each sentence's hypotheses by it; ties keep their order.

A line that cannot be scored is reported and passed through. The exit status is then 1, or 2 if the run failed.)";

[[noreturn]] void fail(const std::string &message) {
    std::cerr << "rescore: " << message << '\n';
    std::exit(2);
}

template <class T> T or_fail(Result<T> result, const std::string &what) {
    if (!result) fail(what + ": " + result.error().message());
    return std::move(result).value();
}

std::optional<double> parse_number(std::string_view view) {
    const std::string text(view);
    char *end;
    const double number = std::strtod(text.c_str(), &end);
    if (text.empty() || end != text.c_str() + text.size() || std::isnan(number)) return std::nullopt;
    return number;
}

// Seven digits are all that a decoder's floats hold.
std::string format(double number) {
    char text[32];
    std::snprintf(text, sizeof text, "%.7g", number);
    return text;
}

// Where the parts of a well-formed line lie. Everything else in it is copied as it is.
struct Fields {
    size_t id;
    Span hypothesis, features, total;
    double score;
};

// The fields between the separators, without the blanks around them.
std::vector<Span> split(std::string_view line) {
    constexpr std::string_view SEPARATOR = "|||";
    const auto blank = [&](size_t at) { return line[at] == ' ' || line[at] == '\t'; };
    std::vector<Span> fields;
    for (size_t start = 0, end; start <= line.size(); start = end + SEPARATOR.size()) {
        end = std::min(line.find(SEPARATOR, start), line.size());
        Span field{start, end};
        while (field.start < field.end && blank(field.end - 1)) field.end--;
        while (field.start < field.end && blank(field.start)) field.start++;
        fields.push_back(field);
    }
    return fields;
}

std::optional<Fields> parse_fields(std::string_view line) {
    const auto fields = split(line);
    size_t id = 0;
    const char *id_end = line.data() + fields[0].end;
    const auto [stop, error] = std::from_chars(line.data() + fields[0].start, id_end, id);
    if (error != std::errc() || stop != id_end) return std::nullopt;
    for (size_t i = 3; i < fields.size(); i++)
        if (const auto score = parse_number(slice(line, fields[i])))
            return Fields{id, fields[1], fields[i - 1], fields[i], *score};
    return std::nullopt;
}

struct Line {
    size_t number = 0;
    std::string text;
    const char *ending = "\n";
};

// Reads the line after `line` into it, and returns whether there was one.
bool read_next(std::istream &input, Line &line) {
    constexpr std::string_view BOM = "\xEF\xBB\xBF";
    if (!std::getline(input, line.text)) return false;
    if (++line.number == 1 && line.text.compare(0, BOM.size(), BOM) == 0) line.text.erase(0, BOM.size());
    const bool crlf = !line.text.empty() && line.text.back() == '\r';
    if (crlf) line.text.pop_back();
    line.ending = crlf ? "\r\n" : "\n";
    return true;
}

std::vector<std::string> read_lines(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::vector<std::string> lines;
    for (Line line; read_next(file, line);) lines.push_back(line.text);
    if (!file.eof()) fail("cannot read " + path);
    return lines;
}

// Measures hypotheses against the references or, given their language, the sources.
class Judge {
public:
    Judge(const std::string &path, const std::optional<std::string> &language) : sentences_(read_lines(path)) {
        if (!language) return;
        auto cues = negscope::Model::builtin(*language + "-cues");
        if (!cues) fail("no cue list for that language; use de, es or fr");
        source_.emplace(cues.value());
    }

    // Why no hypothesis of sentence `id` can be judged, if none can.
    std::optional<std::string> obstacle(size_t id) {
        const std::string sentence = source_ ? "source" : "reference";
        if (id >= sentences_.size()) return "no " + sentence + " for its id";
        const auto outcome = mismatches(id, {});
        if (!outcome) return "its " + sentence + ": " + outcome.error().message();
        return std::nullopt;
    }

    Result<std::vector<float>> mismatches(size_t id, const std::vector<std::string_view> &hypotheses) {
        if (id >= sentences_.size()) return negscope::Error{NEGSCOPE_INVALID_ARGUMENT};
        if (!source_) return only_mismatches(english_.compare_all(sentences_[id], hypotheses));
        const auto tally = source_->count(sentences_[id]);
        if (!tally) return tally.error();
        return only_mismatches(english_.compare_source_all(tally.value(), hypotheses));
    }

private:
    template <class T> static Result<std::vector<float>> only_mismatches(const Result<std::vector<T>> &results) {
        if (!results) return results.error();
        std::vector<float> mismatches;
        for (const T &result : results.value()) mismatches.push_back(result.mismatch);
        return mismatches;
    }

    std::vector<std::string> sentences_;
    negscope::Workspace english_{or_fail(negscope::Model::builtin("en"), "the English model")};
    std::optional<negscope::Workspace> source_;
};

// Holds one sentence's lines at a time, and writes them when the next sentence begins.
class Rescorer {
public:
    Rescorer(Judge judge, std::optional<double> weight) : judge_(std::move(judge)), weight_(weight) {}

    void add(const Line &line) {
        const auto fields = parse_fields(line.text);
        if (entries_.empty() || (fields && fields->id != entries_[0].fields.id)) flush();
        if (fields) entries_.push_back({lines_.size(), *fields});
        else report(line, "expected id ||| hypothesis ||| features ||| total");
        lines_.push_back(line);
    }

    void flush() {
        if (!entries_.empty()) rewrite(score());
        for (const Line &line : lines_) std::cout << line.text << line.ending;
        if (!std::cout.flush()) fail("cannot write the output");
        lines_.clear();
        entries_.clear();
    }

    bool scored_all() const { return scored_all_; }

private:
    // A well-formed line, by its place in `lines_`.
    struct Entry {
        size_t place;
        Fields fields;
    };

    struct Scored {
        size_t place;
        std::string text;
        double total;
    };

    std::vector<Scored> score() {
        const size_t id = entries_[0].fields.id;
        std::vector<std::string_view> hypotheses;
        for (const auto &[place, fields] : entries_) hypotheses.push_back(slice(lines_[place].text, fields.hypothesis));
        const auto all = judge_.mismatches(id, hypotheses);

        std::vector<Scored> scored;
        for (size_t i = 0; i < entries_.size(); i++) {
            // One bad hypothesis fails the whole call, so then each is asked about alone.
            if (all) scored.push_back(with_feature(entries_[i], all.value()[i]));
            else if (const auto one = judge_.mismatches(id, {hypotheses[i]}))
                scored.push_back(with_feature(entries_[i], one->front()));
            else report(lines_[entries_[i].place], judge_.obstacle(id).value_or(one.error().message()));
        }
        return scored;
    }

    Scored with_feature(const Entry &entry, float mismatch) const {
        const Fields &fields = entry.fields;
        // Not `-mismatch`, which would print as "-0".
        const double feature = 0.0 - mismatch, total = fields.score + weight_.value_or(0) * feature;
        std::string text = lines_[entry.place].text;
        if (total != fields.score) text.replace(fields.total.start, slice(text, fields.total).size(), format(total));
        text.insert(fields.features.end, " Negation= " + format(feature));
        return {entry.place, std::move(text), total};
    }

    // Scored lines trade places only with each other, so the rest stay where they were.
    void rewrite(const std::vector<Scored> &scored) {
        auto ranked = scored;
        const auto better = [](const Scored &a, const Scored &b) { return a.total > b.total; };
        if (weight_) std::stable_sort(ranked.begin(), ranked.end(), better);
        for (size_t i = 0; i < scored.size(); i++) lines_[scored[i].place].text = std::move(ranked[i].text);
    }

    void report(const Line &line, const std::string &problem) {
        std::cerr << "rescore: line " << line.number << ": " << problem << '\n';
        scored_all_ = false;
    }

    Judge judge_;
    std::optional<double> weight_;
    std::vector<Line> lines_;
    std::vector<Entry> entries_;
    bool scored_all_ = true;
};

Rescorer from_arguments(const std::vector<std::string> &arguments) {
    std::optional<std::string> references, sources, language, weight;
    const std::map<std::string, std::optional<std::string> *> options{
        {"--references", &references}, {"--sources", &sources}, {"--language", &language}, {"--weight", &weight}};
    for (size_t i = 0; i < arguments.size(); i += 2) {
        if (!options.count(arguments[i])) fail("unknown option " + arguments[i] + "; see --help");
        if (i + 1 == arguments.size()) fail(arguments[i] + " needs a value");
        *options.at(arguments[i]) = arguments[i + 1];
    }
    if (!references == !sources || !sources != !language) fail("give --references, or else --sources and --language");
    const auto factor = weight ? parse_number(*weight) : std::nullopt;
    if (weight && !(factor && std::isfinite(*factor))) fail("--weight needs a number");
    return Rescorer(Judge(references ? *references : *sources, language), factor);
}

}  // namespace

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (std::count(arguments.begin(), arguments.end(), "--help")) return std::cout << USAGE << std::endl ? 0 : 2;

    Rescorer rescorer = from_arguments(arguments);
    for (Line line; read_next(std::cin, line);) rescorer.add(line);
    rescorer.flush();
    if (!std::cin.eof()) fail("cannot read the list");
    return rescorer.scored_all() ? 0 : 1;
}
