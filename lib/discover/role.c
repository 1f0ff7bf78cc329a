/* Roles from the conventional names of ports, tensors and files. */
#include "discover/role.h"

#include <string.h>

#include "discover/layouts.h"
#include "format/onnx/port_names.h"

static bool has_port(const struct pack_graph_ports *ports, const char *names)
{
    PACK_EACH (port, *ports) {
        if (pack_is_one_of(port->name, names))
            return true;
    }
    return false;
}

static bool carries_state(const struct pack_graph *graph)
{
    PACK_EACH (port, graph->main->inputs) {
        if (pack_past_kind(port->name) != PACK_PAST_NONE)
            return pack_graph_gives_present(graph);
    }
    return false;
}

const char *pack_role_from_ports(const struct pack_graph *graph)
{
    const struct pack_graph_ports *inputs = &graph->main->inputs, *outputs = &graph->main->outputs;
    bool tokens = has_port(inputs, "input_ids inputs_embeds decoder_input_ids");
    if ((tokens && has_port(outputs, "logits")) || carries_state(graph))
        return "text";
    if (has_port(inputs, "pixel_values pixel_values_videos image_grid_thw"))
        return "vision";
    if (tokens && has_port(outputs, "inputs_embeds"))
        return "embedding";
    if (has_port(outputs, "image_features image_embeds"))
        return "vision";
    if (has_port(inputs, "input_features input_values audio_features audio_embeds audio_signal") ||
        has_port(outputs, "audio_features"))
        return "audio";
    if (tokens && has_port(outputs, "last_hidden_state encoder_hidden_states encoder_outputs "
                                    "sentence_embedding text_embeds pooler_output"))
        return "encoder";
    return PACK_ROLE_UNKNOWN;
}

struct hint {
    const char *words, *role;
};

/* Whether a run of letters in `text` is one of the words, in any letter case. */
static bool has_word(const char *text, const char *words)
{
    char word[16];
    size_t length = 0;
    for (;; text++) {
        char letter = (char)(*text | 0x20);
        if (letter >= 'a' && letter <= 'z') {
            if (length < sizeof word - 1)
                word[length++] = letter;
            continue;
        }
        word[length] = '\0';
        if (length && pack_is_one_of(word, words))
            return true;
        if (!*text)
            return false;
        length = 0;
    }
}

static bool has_tensor(const struct pack_safetensors *header, const char *words)
{
    PACK_EACH (tensor, header->tensors) {
        if (has_word(tensor->name, words))
            return true;
    }
    return false;
}

const char *pack_role_from_tensors(const struct pack_safetensors *header)
{
    /* A language model comes first, since a whole multimodal checkpoint holds its towers too. */
    static const struct hint hints[] = {
        {"lora", "adapter"},
        {"lm tokens wte language", "text"},
        {"visual vision patch", "vision"},
        {"audio speech", "audio"},
        {"encoder", "encoder"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(hints); i++) {
        if (has_tensor(header, hints[i].words))
            return hints[i].role;
    }
    return PACK_ROLE_UNKNOWN;
}

static const char *role_from_name(const char *name)
{
    static const struct hint hints[] = {
        {"policy policies", "policy"},
        {"vae", "vae"},
        {"unet denoiser", "denoiser"},
        {"vision visual vit", "vision"},
        {"audio speech vocoder", "audio"},
        {"embed embedding embeddings", "embedding"},
        {"encoder", "encoder"},
        {"text llm", "text"},
        {"decoder", "decoder"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(hints); i++) {
        if (has_word(name, hints[i].words))
            return hints[i].role;
    }
    return NULL;
}

const char *pack_role_from_names(const char *name, struct pack_file *directory)
{
    const char *role = role_from_name(name);
    if (!role && directory->kind == PACK_FILE_DIRECTORY &&
        pack_file_if_present(directory, PACK_STRATEGY_FILE))
        role = "vision";
    if (!role && directory->parent)
        role = role_from_name(directory->name);
    return role ? role : PACK_ROLE_UNKNOWN;
}
