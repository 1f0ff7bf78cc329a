/* A draft model: what it rules out, and that it is held to all that a decoder is. */
#include "sketch.h"

#define SEARCH "'max_length': 48"
#define DRAFT "'filename': 'draft.onnx',"

static const struct defect draft_defects[] = {
    {"genai-draft-conflict", &draft_pack, .old = SEARCH, SEARCH ", 'num_beams': 2",
     "`search.num_beams` of 2"},
    {"genai-draft-conflict", &draft_pack, .old = SEARCH, SEARCH ", 'batch_size': 2", "batch_size"},
    {"genai-draft-conflict", &draft_pack, .old = SEARCH, SEARCH ", 'no_repeat_ngram_size': 2",
     "no_repeat_ngram_size"},
    {"genai-draft-conflict", &draft_pack, .old = "'search'",
     "'speculative': {'ngram_size': 3}, 'search'", "speculative.ngram_size"},
    {"genai-draft-conflict", &draft_pack, .old = DRAFT, DRAFT "'layer_types': ['conv'],",
     "`layer_types`"},
    {"genai-draft-conflict", &draft_pack, .old = DRAFT,
     DRAFT "'pipeline': [{'a': {'filename': 'draft.onnx'}}],", "`pipeline`"},
    {"genai-draft-conflict", &draft_pack, .old = DRAFT,
     DRAFT "'sliding_window': {'window_size': 8, 'slide_inputs': false},", "`sliding_window`"},
    {"genai-draft-conflict", &draft_pack, .old = DRAFT,
     DRAFT "'session_options': {'provider_options': [{'cpu': {}}]},", "other providers"},
    {"genai-draft-conflict", &draft_pack, .old = "'draft'",
     "'vision': {'filename': 'draft.onnx'}, 'draft'", "`vision`"},
    {"genai-invalid-value", &draft_pack, .old = "8, 'num_hidden", "-1, 'num_hidden",
     "`head_size` is -1"},
    {"genai-cache-shape", &draft_pack, .old = "8, 'num_hidden", "4, 'num_hidden", "of `draft.onnx`",
     .severity = WARNS},
    {"genai-layer-count", &draft_pack, .old = "'num_hidden_layers': 1", "'num_hidden_layers': 3",
     "`draft.onnx` has caches for 1 layer", .severity = WARNS},
    {"genai-state-type", &draft_pack, .file = "draft.onnx", .old = "present.0.key:float32",
     "present.0.key:float16", "comes back as"},
    {"request-port", &draft_pack, .file = "draft.onnx", .old = "input_ids:int64[b,s]",
     "input_ids:int64[7,s]", "`draft.onnx`"},
};

TEST_DEFECTS(draft_defects)

TEST(a_draft_needs_a_file)
{
    struct defect unnamed = {.old = DRAFT, ""};
    expect_finding(test_validate(sketch_write(&draft_pack, &unnamed), NULL), "genai-missing-key", 0,
                   "`model.draft.filename`");
}
