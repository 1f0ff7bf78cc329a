/* The keys of `genai_config.json`, with the releases of ONNX Runtime GenAI that read them. Those
 * that name ports are in format/genai/ports.c. */
#ifndef PACK_CHECK_GENAI_KEY_TABLE_H
#define PACK_CHECK_GENAI_KEY_TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum pack_genai_shape {
    PACK_KEY_STRING,
    PACK_KEY_INTEGER,
    PACK_KEY_NUMBER,
    PACK_KEY_BOOL,
    PACK_KEY_OBJECT,
    PACK_KEY_STRINGS,
    PACK_KEY_INTEGERS,
    PACK_KEY_OBJECTS,
    PACK_KEY_INTEGER_OR_LIST,
    PACK_KEY_OBJECT_OR_LIST,
};

struct pack_genai_key {
    const char *scopes; /* the objects that it may be in; each of these lists is space-separated */
    const char *names;  /* `*` is any name that no earlier row has */
    const char *scope;  /* of the objects that it holds; NULL when that is its own name */
    const char *since, *dropped, *instead;
    enum pack_genai_shape shape;
    bool vendor;
};

/* Each row in turn, and then NULL. The top of the document is the scope `root`. */
const struct pack_genai_key *pack_genai_key_at(size_t index);

#endif
