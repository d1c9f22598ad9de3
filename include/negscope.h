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

// The bytes of memory that a model needs besides its file. Later releases may need more.
size_t negscope_model_size(void);

// Checks a model file and makes a model of it in `memory`. The file is used where it lies, at any
// address, and must not change while the model is in use. On failure `*model` is NULL.
negscope_status negscope_model_load(const void *file,
                                    size_t file_size,
                                    void *memory,
                                    size_t memory_size,
                                    const struct negscope_model **model);

// As `negscope_model_load`, for a model that is built in: "en", "en-clinical" or "es-clinical".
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
// on the buffer's size; a negation takes about 150 bytes, and 16 KiB always holds one.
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
