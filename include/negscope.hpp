// negscope for C++17. It needs neither exceptions nor RTTI. negscope.h says what each field and constant means.
//
// - Any number of threads can share a Model. A Workspace serves one thread at a time, and keeps its Model alive.
// - Results own their memory: they outlive later calls and the Workspace. No argument is kept after a call.
// - Only two things borrow: the view that `slice` returns, and a model from `Model::borrow`.

#ifndef NEGSCOPE_HPP
#define NEGSCOPE_HPP

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "negscope.h"

namespace negscope {

using Difference = negscope_difference;
using Features = negscope_features;
using Finding = negscope_finding;
using Labelled = negscope_labelled;
using Span = negscope_span;
using Tally = negscope_tally;

// The part of `text` that a span of bytes covers. It lasts as long as `text` does.
inline std::string_view slice(std::string_view text, Span span) {
    return text.substr(0, span.end).substr(std::min({span.start, span.end, text.size()}));
}

// Why a call failed.
struct Error {
    negscope_status status = NEGSCOPE_OK;
    // After NEGSCOPE_INVALID_SPAN from `check`: the index of the first target at fault.
    size_t bad_target = 0;

    const char *message() const { return negscope_status_message(status); }
};

// A value, or the Error in its place. Taking the value of a failure throws std::runtime_error or, where
// exceptions are off, prints the message and aborts.
template <class T> class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : error_(error) {}

    explicit operator bool() const { return value_.has_value(); }
    Error error() const { return error_; }

    const T &value() const & { return require(), *value_; }
    // A temporary gives its value away, so `for (auto &x : call().value())` does not dangle.
    T value() && { return require(), std::move(*value_); }
    const T *operator->() const & { return &value(); }
    // `for (auto &x : call()->list)` would dangle; write `call().value().list`.
    const T *operator->() && = delete;

private:
    void require() const {
        if (value_) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw std::runtime_error(error_.message());
#else
        std::fprintf(stderr, "negscope: %s\n", error_.message());
        std::abort();
#endif
    }

    std::optional<T> value_;
    Error error_;
};

// What `tag` and `interpret` look for.
struct Options {
    uint32_t classes = NEGSCOPE_CLASS_NEGATION;
    uint32_t unit = NEGSCOPE_UNIT_BYTES;
    // Your own tokens, in order and in bytes, which make the text one sentence.
    std::vector<Span> tokens = {};
    bool cues_only = false;
};

// How `check` reads a note.
struct CheckOptions {
    std::string section = {};
    uint32_t unit = NEGSCOPE_UNIT_BYTES;
};

// One negated verb of a sentence, as your parser gives it. `phrases` may be empty.
struct Parse {
    std::vector<Labelled> words, phrases, roles;
};

// One positive statement that a negation may imply.
struct Interpretation {
    std::string text, role;
    Span span;
    float score;
};

// What a negated verb implies, the best interpretation first.
struct Reading {
    Span verb;
    std::string counterpart;
    std::vector<Interpretation> interpretations;
};

// One negation. Only `interpret` gives it a reading, and only if it negates a verb.
struct Negation {
    std::vector<Span> cue, scope, event;
    Span sentence;
    std::optional<Reading> reading;
    float confidence;
    uint32_t cue_class;
};

// How one hypothesis's negations differ from the reference's.
struct Comparison {
    std::vector<Difference> differences;
    float mismatch;
    bool error;
};

namespace detail {

// Each `own` copies a result out of the buffer, which the next call overwrites.
template <class T> std::vector<T> own(const T *items, size_t count) { return std::vector<T>(items, items + count); }

inline Reading own(const negscope_reading &from) {
    Reading reading{from.verb, {from.counterpart, from.counterpart_size}, {}};
    for (const auto *it = from.interpretations; it != from.interpretations + from.count; ++it)
        reading.interpretations.push_back({{it->text, it->text_size}, it->role, it->span, it->score});
    return reading;
}

inline Negation own(const negscope_negation &from) {
    return {own(from.cue, from.cue_count),
            own(from.scope, from.scope_count),
            own(from.event, from.event_count),
            from.sentence,
            from.reading ? std::optional(own(*from.reading)) : std::nullopt,
            from.confidence,
            from.cue_class};
}

inline Comparison own(const negscope_comparison &from) {
    return {own(from.differences, from.count), from.mismatch, from.error};
}

inline negscope_text text(std::string_view view) { return {view.data(), view.size()}; }

template <class Range> std::vector<negscope_text> texts(const Range &range) {
    std::vector<negscope_text> all;
    for (const auto &item : range) all.push_back(text(item));
    return all;
}

template <class T> Result<T> unless_failed(Error error, T value) {
    if (error.status != NEGSCOPE_OK) return error;
    return value;
}

template <class T> Result<T> first(Result<std::vector<T>> all) {
    if (!all) return all.error();
    return std::move(std::move(all).value().front());
}

}  // namespace detail

// A checked model. Copies are cheap, and share it.
class Model {
public:
    // "en", "en-tiny", "en-clinical", "es-clinical", or a cue list: "de-cues", "es-cues" or "fr-cues".
    static Result<Model> builtin(const std::string &name) {
        auto store = std::make_shared<Store>();
        return share(store, negscope_model_builtin(name.c_str(), store->memory.data(), store->memory.size(),
                                                   &store->model));
    }

    // A model from the bytes of a model file, which it keeps.
    static Result<Model> load(std::string bytes) {
        auto store = std::make_shared<Store>();
        store->file = std::move(bytes);
        return open(store, store->file);
    }

    // As `load`, with no copy, for a mapped file. The bytes must outlast the model and its workspaces, unchanged.
    static Result<Model> borrow(const void *bytes, size_t size) {
        return open(std::make_shared<Store>(), {static_cast<const char *>(bytes), size});
    }

    // For calls to the C ABI.
    const negscope_model *get() const { return store_ ? store_->model : nullptr; }

private:
    struct Store {
        std::string file;
        std::vector<char> memory = std::vector<char>(negscope_model_size());
        const negscope_model *model = nullptr;
    };

    explicit Model(std::shared_ptr<const Store> store) : store_(std::move(store)) {}

    static Result<Model> open(const std::shared_ptr<Store> &store, std::string_view file) {
        return share(store, negscope_model_load(file.data(), file.size(), store->memory.data(), store->memory.size(),
                                                &store->model));
    }

    static Result<Model> share(const std::shared_ptr<Store> &store, negscope_status status) {
        return detail::unless_failed({status}, Model(store));
    }

    std::shared_ptr<const Store> store_;
};

// The memory that one thread works in. It moves, but does not copy; after a move, or if its Model had been
// moved from, every call fails with NEGSCOPE_NULL_POINTER.
class Workspace {
    // What a list in braces is taken as. Any range that holds strings or string_views will do.
    using Braced = std::initializer_list<std::string_view>;

public:
    explicit Workspace(Model model) : model_(std::move(model)) {
        size_t size = 0;
        if (negscope_workspace_size(model_.get(), &size) != NEGSCOPE_OK) return;
        memory_.reset(new char[size]);
        negscope_workspace_init(model_.get(), memory_.get(), size, &workspace_);
    }

    // For calls to the C ABI.
    negscope_workspace *get() { return memory_ ? workspace_ : nullptr; }

    // The negations of a text of any length, in the order of their cues.
    Result<std::vector<Negation>> tag(std::string_view text, const Options &options = {}) {
        return fetch_all(negscope_tag, text, options);
    }

    // As `tag`, and each negation of a verb also has its reading.
    Result<std::vector<Negation>> interpret(std::string_view text, const Options &options = {}) {
        return fetch_all(negscope_interpret, text, options);
    }

    // The reading of one negated verb, from your own tokens, tags, tree and roles.
    Result<Reading> interpret_parse(std::string_view text, const Parse &parse) {
        const negscope_parse given{sizeof given,         parse.words.data(), parse.words.size(), parse.phrases.data(),
                                   parse.phrases.size(), parse.roles.data(), parse.roles.size()};
        const negscope_reading *reading = nullptr;
        const auto status = with_room([&](size_t &needed) {
            return negscope_interpret_parse(get(), text.data(), text.size(), &given, buffer_.data(), buffer_.size(),
                                            &reading, &needed);
        });
        if (status != NEGSCOPE_OK) return Error{status};
        return detail::own(*reading);
    }

    // Whether the patient has each target, in the targets' order.
    Result<std::vector<Finding>> check(std::string_view text, const std::vector<Span> &targets,
                                       const CheckOptions &options = {}) {
        const negscope_check_options given{sizeof given, options.section.data(), options.section.size(), options.unit};
        std::vector<Finding> findings(targets.size());
        Error error;
        error.status = negscope_check(get(), text.data(), text.size(), &given, targets.data(), targets.size(),
                                      findings.data(), &error.bad_target);
        return detail::unless_failed(error, std::move(findings));
    }

    // The negations that an English hypothesis dropped, added or moved. `unit` may be NEGSCOPE_UNIT_TOKENS.
    Result<Comparison> compare(std::string_view reference, std::string_view hypothesis,
                               uint32_t unit = NEGSCOPE_UNIT_BYTES) {
        return detail::first(compare_all(reference, {hypothesis}, unit));
    }

    // As `compare`, for a whole n-best list in one call. One bad hypothesis fails it all.
    template <class Texts = Braced>
    Result<std::vector<Comparison>> compare_all(std::string_view reference, const Texts &hypotheses,
                                                uint32_t unit = NEGSCOPE_UNIT_BYTES) {
        const negscope_compare_options given{sizeof given, unit};
        const auto texts = detail::texts(hypotheses);
        std::vector<negscope_comparison> found(texts.size());
        // Room for two differences each, because a buffer that is too small costs a second pass.
        grow(2 * sizeof(Difference) * texts.size());
        const auto status = with_room([&](size_t &needed) {
            return negscope_compare(get(), detail::text(reference), texts.data(), texts.size(), &given, found.data(),
                                    buffer_.data(), buffer_.size(), &needed);
        });
        if (status != NEGSCOPE_OK) return Error{status};
        std::vector<Comparison> comparisons;
        for (const auto &comparison : found) comparisons.push_back(detail::own(comparison));
        return comparisons;
    }

    // The negations of a text in this model's language, such as a source with a cue list.
    Result<Tally> count(std::string_view text) {
        Tally tally{};
        const auto status = negscope_count(get(), detail::text(text), &tally);
        return detail::unless_failed({status}, tally);
    }

    // The features of a hypothesis beside the tally of its source, where there is no reference.
    Result<Features> compare_source(Tally source, std::string_view hypothesis) {
        return detail::first(compare_source_all(source, {hypothesis}));
    }

    // As `compare_source`, for a whole n-best list in one call. One bad hypothesis fails it all.
    template <class Texts = Braced>
    Result<std::vector<Features>> compare_source_all(Tally source, const Texts &hypotheses) {
        const auto texts = detail::texts(hypotheses);
        std::vector<Features> features(texts.size());
        const auto status = negscope_compare_source(get(), source, texts.data(), texts.size(), features.data());
        return detail::unless_failed({status}, std::move(features));
    }

private:
    void grow(size_t size) { buffer_.resize(std::max(buffer_.size(), size)); }

    // Repeats `call` until the buffer has the size that it asks for.
    template <class Call> negscope_status with_room(Call call) {
        for (size_t needed = 0;; grow(needed)) {
            const negscope_status status = call(needed);
            if (status != NEGSCOPE_RESULTS_TOO_SMALL || needed <= buffer_.size()) return status;
        }
    }

    Result<std::vector<Negation>> fetch_all(decltype(negscope_tag) *find, std::string_view text,
                                            const Options &options) {
        const negscope_options given{sizeof given,          options.classes,       options.unit,
                                     options.tokens.data(), options.tokens.size(), options.cues_only};
        std::vector<Negation> negations;
        negscope_results found{};
        const negscope_cursor *from = nullptr;
        negscope_status status;
        do {
            status = with_room([&](size_t &needed) {
                const auto outcome =
                    find(get(), text.data(), text.size(), &given, from, buffer_.data(), buffer_.size(), &found);
                from = &found.next;
                needed = found.needed;
                return outcome;
            });
            for (size_t i = 0; i < found.count; i++) negations.push_back(detail::own(found.negations[i]));
        } while (status == NEGSCOPE_MORE);
        return detail::unless_failed({status}, std::move(negations));
    }

    Model model_;
    std::unique_ptr<char[]> memory_;
    negscope_workspace *workspace_ = nullptr;
    std::vector<char> buffer_ = std::vector<char>(16 * 1024);
};

}  // namespace negscope

#endif  // NEGSCOPE_HPP
