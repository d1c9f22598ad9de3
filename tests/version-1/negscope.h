// negscope finds what a text denies. This header is the reference for its C ABI.
// It is generated from negscope-ffi by cbindgen; do not edit it.
//
// The rules for every function:
//
// - A status comes back, and results go through out-parameters. A status number is never reused.
// - No call allocates, locks, does I/O or unwinds. You own all memory, and there is nothing to free
//   but what you allocated. Memory that you lend may have any alignment and any contents.
// - A model never changes, so any number of threads can share it. A workspace serves one thread
//   at a time. A model's file and memory must outlive it, and a model must outlive its workspaces.
// - Text is UTF-8 with a length, and is never changed. NULL with a length of 0 is empty input.
// - Option structs carry their size, so that they can grow. Zero every field that you do not set.
// - No message ever holds your text.

#ifndef NEGSCOPE_H
#define NEGSCOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The finding is stated, and neither denied nor doubted.
#define NEGSCOPE_AFFIRMED 0

// It is denied, ruled out, resolved or stopped.
#define NEGSCOPE_NEGATED 1

// It is possible, suspected or not yet excluded.
#define NEGSCOPE_UNCERTAIN 2

// Spans count the tokens that spaces divide, from 0. Only `negscope_compare` takes this unit.
#define NEGSCOPE_UNIT_TOKENS 3

// Only the reference has the negation.
#define NEGSCOPE_DROPPED 0

// Only the hypothesis has it.
#define NEGSCOPE_ADDED 1

// The hypothesis negates something else.
#define NEGSCOPE_MOVED 2

// At least `negscope_model_size()` on a 32-bit target.
#define NEGSCOPE_FIRMWARE_MODEL_SIZE 3840

// A negation by the CD-SCO guidelines: "not", "no longer", the "un" of "unfair".
#define NEGSCOPE_CLASS_NEGATION 1

// A word that implies a negation: "denies", "forbidden", "hardly".
#define NEGSCOPE_CLASS_IMPLICIT 2

// A word of doubt: "perhaps", "suspected".
#define NEGSCOPE_CLASS_HEDGE 4

// A look-alike that negates nothing: "not only", "no doubt".
#define NEGSCOPE_CLASS_IDIOM 8

// Offsets count bytes of UTF-8.
#define NEGSCOPE_UNIT_BYTES 0

// Offsets count Unicode code points.
#define NEGSCOPE_UNIT_CHARS 1

// Offsets count UTF-16 code units, as Java and C# do.
#define NEGSCOPE_UNIT_UTF16 2

// Enough for a workspace on a 32-bit target that is built without the `compare` feature, with
// "en-tiny" or a model from `negscope rules --rules-only`.
#define NEGSCOPE_FIRMWARE_WORKSPACE_SIZE 20480

// A model file that has been checked.
typedef struct negscope_model negscope_model;

// The buffers that one thread works in.
typedef struct negscope_workspace negscope_workspace;

// How a call ended. `negscope_status_message` says what to do about it.
typedef int32_t negscope_status;

// How to read a note. Every field but `size` has its default at zero.
typedef struct negscope_check_options {
  // sizeof(negscope_check_options).
  size_t size;
  // The heading of the section that the text came from, such as "Family history".
  const char *section;
  // The bytes in `section`.
  size_t section_size;
  // The NEGSCOPE_UNIT_ that targets and cues count.
  uint32_t unit;
} negscope_check_options;

// A range of the text, with its end excluded.
typedef struct negscope_span {
  // The offset of its start.
  size_t start;
  // The offset just past its end.
  size_t end;
} negscope_span;

// What a note says of one target. Each cue is the words or heading behind an answer; it is empty
// where there is none, or where your `section` is the reason.
typedef struct negscope_finding {
  // The target.
  struct negscope_span span;
  // What makes it negated or uncertain.
  struct negscope_span cue;
  // What makes it historical.
  struct negscope_span historical_cue;
  // What makes it hypothetical.
  struct negscope_span hypothetical_cue;
  // What makes it another person's.
  struct negscope_span other_person_cue;
  // NEGSCOPE_AFFIRMED, NEGSCOPE_NEGATED or NEGSCOPE_UNCERTAIN.
  uint32_t status;
  // It belongs to the past.
  bool historical;
  // It stands under a condition, or in advice about what may happen.
  bool hypothetical;
  // It is about someone other than the patient.
  bool other_person;
  // It is affirmed, not hypothetical, and about the patient.
  bool present;
  // The call's own scratch space.
  size_t reserved[3];
} negscope_finding;

// Running text, or a decoder's tokens with spaces between them. SentencePiece pieces, "@@" pieces
// and Moses escapes are read as the words that they spell.
typedef struct negscope_text {
  // Its bytes.
  const char *data;
  // The number of bytes.
  size_t size;
} negscope_text;

// How to report differences. Every field but `size` has its default at zero.
typedef struct negscope_compare_options {
  // sizeof(negscope_compare_options).
  size_t size;
  // The NEGSCOPE_UNIT_ that spans count.
  uint32_t unit;
} negscope_compare_options;

// A negation that was dropped, added or moved. The spans of a text that lacks it are empty.
typedef struct negscope_difference {
  // The cue in the reference.
  struct negscope_span reference_cue;
  // The word that it negates; empty if none stands near.
  struct negscope_span reference_negated;
  // The cue in the hypothesis.
  struct negscope_span hypothesis_cue;
  // The word that it negates; empty if none stands near.
  struct negscope_span hypothesis_negated;
  // NEGSCOPE_DROPPED, NEGSCOPE_ADDED or NEGSCOPE_MOVED.
  uint32_t kind;
  // From 0 to 1: how sure it is that the meaning changed.
  float severity;
} negscope_difference;

// How one hypothesis's negations differ from the reference's.
typedef struct negscope_comparison {
  // The differences, which lie in the result buffer; NULL if there is no buffer.
  const struct negscope_difference *differences;
  // The number of differences.
  size_t count;
  // From 0 to 1. Two texts with no negation score 0, however much they differ.
  float mismatch;
  // The mismatch is 0.5 or more.
  bool error;
} negscope_comparison;

// The negations of a text. If you count a source yourself, set `words` and leave `implied` at 0.
typedef struct negscope_tally {
  // Negating words, such as "not" and "kein".
  size_t words;
  // Affixes and words that imply a negation, which a translation may or may not spell out.
  size_t implied;
} negscope_tally;

// A hypothesis beside the tally of its source.
typedef struct negscope_features {
  // The hypothesis's own negations.
  struct negscope_tally tally;
  // The tokens in the scopes of its negating words.
  size_t scope_tokens;
  // Its negating words less the source's.
  ptrdiff_t difference;
  // The lowest confidence among those negations, or 1 with none.
  float confidence;
  // From 0 to 1. Implied negations on either side excuse a difference.
  float mismatch;
  // The mismatch is 0.5 or more.
  bool error;
} negscope_features;

// What to look for. Every field but `size` has its default at zero.
typedef struct negscope_options {
  // sizeof(negscope_options).
  size_t size;
  // The NEGSCOPE_CLASS_ bits to report; 0 is NEGSCOPE_CLASS_NEGATION.
  uint32_t classes;
  // The NEGSCOPE_UNIT_ that results count.
  uint32_t unit;
  // Your own tokens, in order, which make the text one sentence. They need NEGSCOPE_UNIT_BYTES.
  const struct negscope_span *tokens;
  // The number of tokens; with 0, the model finds the sentences and tokens.
  size_t token_count;
  // If not 0, scopes and events are left empty, which is much faster.
  size_t cues_only;
} negscope_options;

// A point from which a call can go on. Only pass it back, with the same text and options.
typedef struct negscope_cursor {
  // Its meaning may change between releases.
  size_t opaque[4];
} negscope_cursor;

// One positive statement that a negation may imply.
typedef struct negscope_interpretation {
  // The statement, such as "John eats something, but not meat.", ending in NUL.
  const char *text;
  // Its bytes, without the NUL.
  size_t text_size;
  // The words of the role that it takes as denied.
  struct negscope_span span;
  // That role, ending in NUL: PropBank's, such as "ARG0" or "ARGM-TMP", or "V".
  char role[16];
  // From 0, surely false, to 5, surely true.
  float score;
} negscope_interpretation;

// What a negated verb implies. All of it lies in the result buffer.
typedef struct negscope_reading {
  // The negated verb.
  struct negscope_span verb;
  // The sentence made positive, ending in NUL.
  const char *counterpart;
  // Its bytes, without the NUL.
  size_t counterpart_size;
  // The interpretations, the best first.
  const struct negscope_interpretation *interpretations;
  // The number of interpretations.
  size_t count;
} negscope_reading;

// One negation. Each list of spans is in order and lies in the result buffer.
typedef struct negscope_negation {
  // The words or affix that negate: one span, or two for the likes of "neither ... nor".
  const struct negscope_span *cue;
  // The number of spans in `cue`.
  size_t cue_count;
  // What is negated. It leaves the cue out, can have gaps, and can be empty.
  const struct negscope_span *scope;
  // The number of spans in `scope`.
  size_t scope_count;
  // The negated event or property, where the sentence states it as fact.
  const struct negscope_span *event;
  // The number of spans in `event`.
  size_t event_count;
  // The sentence or, of a very long one, the part that was read for this cue.
  struct negscope_span sentence;
  // From `negscope_interpret`, what a negated verb implies; otherwise NULL.
  const struct negscope_reading *reading;
  // From 0 to 1: the cue's probability times that of the least certain word of the scope.
  float confidence;
  // One of the NEGSCOPE_CLASS_ bits.
  uint32_t cue_class;
} negscope_negation;

// What a call found.
typedef struct negscope_results {
  // The negations, in the order of their cues. They lie in the result buffer.
  const struct negscope_negation *negations;
  // The number of negations; 0 after any failure.
  size_t count;
  // After NEGSCOPE_MORE or NEGSCOPE_RESULTS_TOO_SMALL: where to go on from.
  struct negscope_cursor next;
  // After either of those: a size of buffer that holds the next negation.
  size_t needed;
} negscope_results;

// A stretch of the text with a name: a word and its tag, a phrase and its category, or a role.
typedef struct negscope_labelled {
  // Its place, in bytes.
  struct negscope_span span;
  // Its name, ending in NUL.
  char label[16];
} negscope_labelled;

// One negated verb of a sentence, as your parser gives it.
typedef struct negscope_parse {
  // sizeof(negscope_parse).
  size_t size;
  // The tokens in order, split as the Penn Treebank splits them, with its tags.
  const struct negscope_labelled *words;
  // The number of words.
  size_t word_count;
  // The tree's phrases, each before those inside it. With none, they are guessed from the roles.
  const struct negscope_labelled *phrases;
  // The number of phrases.
  size_t phrase_count;
  // The verb's PropBank roles in order, "V" and "ARGM-NEG" among them.
  const struct negscope_labelled *roles;
  // The number of roles; at most 24.
  size_t role_count;
} negscope_parse;

// The call did all that was asked.
#define NEGSCOPE_OK 0

// The result buffer is full. What it holds is right, and there is more to fetch.
#define NEGSCOPE_MORE 1

// A pointer that must lead somewhere is NULL.
#define NEGSCOPE_NULL_POINTER 2

// An option, a length or a cursor makes no sense.
#define NEGSCOPE_INVALID_ARGUMENT 3

// The text is not UTF-8.
#define NEGSCOPE_INVALID_UTF8 4

// A span that you gave does not fit the text.
#define NEGSCOPE_INVALID_SPAN 5

// The memory for a model is too small.
#define NEGSCOPE_MODEL_MEMORY_TOO_SMALL 6

// The memory for a workspace is too small.
#define NEGSCOPE_WORKSPACE_TOO_SMALL 7

// The result buffer cannot hold even the next result.
#define NEGSCOPE_RESULTS_TOO_SMALL 8

// No built-in model has that name.
#define NEGSCOPE_UNKNOWN_MODEL 9

// The bytes are not a model file.
#define NEGSCOPE_NOT_A_MODEL 10

// The model file is cut short.
#define NEGSCOPE_TRUNCATED_MODEL 11

// The model file's checksum is wrong.
#define NEGSCOPE_DAMAGED_MODEL 12

// The model file is whole, but what it holds makes no sense.
#define NEGSCOPE_INVALID_MODEL 13

// The model file needs a later release.
#define NEGSCOPE_NEWER_MODEL 14

// The model cannot do what was asked.
#define NEGSCOPE_MISSING_STAGE 15

// The library is at fault.
#define NEGSCOPE_INTERNAL_ERROR 16

// The input is past a limit that the manual states.
#define NEGSCOPE_PAST_LIMIT 17

// The roles that you gave have no verb, or no negation of it.
#define NEGSCOPE_NO_NEGATED_VERB 18

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Says whether the patient has each of `count` targets, and fills `count` findings in their order.
//
// Targets may overlap and come in any order; the two arrays may not overlap. `options` may be NULL.
// After NEGSCOPE_INVALID_SPAN, `*bad_target` is the index of the first target at fault; it may be
// NULL too. After any failure the findings mean nothing.
negscope_status negscope_check(struct negscope_workspace *workspace,
                               const char *text,
                               size_t text_size,
                               const struct negscope_check_options *options,
                               const struct negscope_span *targets,
                               size_t count,
                               struct negscope_finding *findings,
                               size_t *bad_target);

// Compares `count` English hypotheses with their reference, and fills `count` comparisons.
//
// `options` may be NULL. If you want only the mismatches, pass NULL and 0 for `buffer`. Otherwise
// the differences go there; after NEGSCOPE_RESULTS_TOO_SMALL, `*needed` is a size that holds them
// all. `needed` may be NULL. After any failure the comparisons mean nothing.
negscope_status negscope_compare(struct negscope_workspace *workspace,
                                 struct negscope_text reference,
                                 const struct negscope_text *hypotheses,
                                 size_t count,
                                 const struct negscope_compare_options *options,
                                 struct negscope_comparison *comparisons,
                                 void *buffer,
                                 size_t buffer_size,
                                 size_t *needed);

// Counts the negations of a text in the language of the workspace's model. For a source, that can
// be one of the built-in cue lists: "de-cues", "es-cues" or "fr-cues".
negscope_status negscope_count(struct negscope_workspace *workspace,
                               struct negscope_text text,
                               struct negscope_tally *tally);

// Fills `count` features for `count` hypotheses of one source, for a decoder that has no reference.
// After any failure the features mean nothing.
negscope_status negscope_compare_source(struct negscope_workspace *workspace,
                                        struct negscope_tally source,
                                        const struct negscope_text *hypotheses,
                                        size_t count,
                                        struct negscope_features *features);

// As `negscope_tag`, and each negation of a verb also has its `reading`.
//
// A reading needs about twenty times the length of its sentence; `results->needed` gives a size that is enough.
negscope_status negscope_interpret(struct negscope_workspace *workspace,
                                   const char *text,
                                   size_t text_size,
                                   const struct negscope_options *options,
                                   const struct negscope_cursor *from,
                                   void *buffer,
                                   size_t buffer_size,
                                   struct negscope_results *results);

// Interprets one negated verb from your own tokens, tags, tree and roles, and lays the reading out
// in `buffer`. After NEGSCOPE_RESULTS_TOO_SMALL, `*needed` is a size that is enough.
negscope_status negscope_interpret_parse(struct negscope_workspace *workspace,
                                         const char *text,
                                         size_t text_size,
                                         const struct negscope_parse *parse,
                                         void *buffer,
                                         size_t buffer_size,
                                         const struct negscope_reading **reading,
                                         size_t *needed);

// The bytes of memory that a model needs besides its file. Later releases may need more.
size_t negscope_model_size(void);

// Checks a model file and makes a model of it in `memory`. The file is used where it lies, at any
// address, and must not change while the model is in use. On failure `*model` is NULL.
negscope_status negscope_model_load(const void *file,
                                    size_t file_size,
                                    void *memory,
                                    size_t memory_size,
                                    const struct negscope_model **model);

// As `negscope_model_load`, for a model that is built in: "en", "en-tiny", "en-clinical",
// "es-clinical", or one of the cue lists "de-cues", "es-cues" and "fr-cues".
negscope_status negscope_model_builtin(const char *name,
                                       void *memory,
                                       size_t memory_size,
                                       const struct negscope_model **model);

// A sentence about a status, in English, that lasts as long as the program. Any number is allowed.
const char *negscope_status_message(negscope_status status);

// Finds the negations of a text of any length, and lays them out in `buffer`.
//
// `options` may be NULL. Pass NULL for `from` to begin a text. If the buffer fills, the call returns
// NEGSCOPE_MORE: use the results, and call again with `&results->next`. The answers do not depend
// on the buffer's size; a negation takes about 160 bytes, and 16 KiB always holds one.
negscope_status negscope_tag(struct negscope_workspace *workspace,
                             const char *text,
                             size_t text_size,
                             const struct negscope_options *options,
                             const struct negscope_cursor *from,
                             void *buffer,
                             size_t buffer_size,
                             struct negscope_results *results);

// The bytes of memory that a workspace for `model` needs, whatever the text.
negscope_status negscope_workspace_size(const struct negscope_model *model, size_t *size);

// Makes a workspace for `model` in `memory`. On failure `*workspace` is NULL.
negscope_status negscope_workspace_init(const struct negscope_model *model,
                                        void *memory,
                                        size_t memory_size,
                                        struct negscope_workspace **workspace);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NEGSCOPE_H */
