/* What each release of ONNX Runtime GenAI accepts in `genai_config.json`: keys, values, model types
 * and providers. The answers come from constant tables that `make facts` generates. */
#ifndef PACK_RUNTIME_GENAI_H
#define PACK_RUNTIME_GENAI_H

#include <stddef.h>

#include "runtime/release.h"

enum pack_genai_value {
    PACK_GENAI_STRING,
    PACK_GENAI_INTEGER, /* of 32 bits */
    PACK_GENAI_NUMBER,  /* any other */
    PACK_GENAI_BOOL,
    PACK_GENAI_OBJECT,
    PACK_GENAI_LIST,
    PACK_GENAI_NULL,
};

#define PACK_GENAI_ANY_KEY "*" /* the name that stands for those which an object does not list */
#define PACK_GENAI_ITEMS "[]"  /* the name of a list's items */

/* A key with one kind of value. A key that takes several kinds has a row for each. */
struct pack_genai_key {
    char name[40];
    struct pack_lifetime lifetime;
    uint8_t value; /* enum pack_genai_value */
    struct {
        uint16_t first, count;
    } members;
};

struct pack_provider_name {
    char name[40];
    bool takes_any_case;
    bool is_retired; /* only releases before the newest know it */
};

/* The values that the newest release's parser takes for a key: a range, unless it has choices. */
struct pack_genai_limit {
    char path[64];
    double least, most; /* FLT_MIN stands for anything above 0 */
    char choices[64];   /* separated by spaces */
};

int32_t pack_genai_newest(void);

/* The row of the document itself. */
const struct pack_genai_key *pack_genai_root(void);

/* Each row of what an object or list holds in any release, and then NULL. */
const struct pack_genai_key *pack_genai_member_at(const struct pack_genai_key *owner, size_t index);

struct pack_genai_match {
    const struct pack_genai_key *key; /* NULL if no release takes the value */
    struct pack_lifetime lifetime;    /* around `release` if that takes it, else the last */
    unsigned kinds;                   /* a bit for each kind of value that any release takes here */
    bool is_listed;                   /* by its own name, in some release */
};

/* Which releases take a kind of value under a name. */
struct pack_genai_match pack_genai_match(const struct pack_genai_key *owner, const char *name,
                                         enum pack_genai_value value, int32_t release);

/* Each key that has a limit, and then NULL. */
const struct pack_genai_limit *pack_genai_limit_at(size_t index);

/* Each model type of any release, and then NULL. */
const char *pack_genai_type_at(size_t index);

/* NULL if no release has the type. */
const struct pack_lifetime *pack_genai_type_lifetime(const char *type);

/* Each spelling of a provider that some build takes, and then NULL. */
const struct pack_provider_name *pack_genai_provider_at(size_t index);

/* NULL if no release takes the name. */
const struct pack_provider_name *pack_genai_provider_find(const char *name);

#endif
