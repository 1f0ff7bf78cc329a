/* Decoded text comes from the pack, so it must not be able to drive a terminal. */
#include "decoded.h"

#include "base/terminal.h"
#include "base/text.h"

void print_decoded(struct invocation *call, struct pack_slice text)
{
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        struct pack_slice bytes = {text.data + at, character.length};
        if (call->out.interactive && character.code != '\n' && character.code != '\t' &&
            pack_character_is_active(character.code))
            fputs(pack_inert_bytes(call->arena, bytes), call->out.file);
        else
            fwrite(bytes.data, 1, bytes.length, call->out.file);
        at += character.length;
    }
}
