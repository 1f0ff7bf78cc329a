#include "runtime/genai.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/vec.h"

struct name {
    char text[32];
    struct pack_lifetime lifetime;
};

#include "runtime/genai_facts.def"
#include "runtime/genai_value_facts.def"

/* The rows of one name, which the table keeps together. */
struct rows {
    const struct pack_genai_key *first;
    size_t count;
};

int32_t pack_genai_newest(void)
{
    return releases[PACK_COUNT_OF(releases) - 1];
}

const struct pack_genai_key *pack_genai_root(void)
{
    return &keys[ROOT_KEY];
}

const struct pack_genai_key *pack_genai_member_at(const struct pack_genai_key *owner, size_t index)
{
    return index < owner->members.count ? &keys[owner->members.first + index] : NULL;
}

static struct rows rows_named(const struct pack_genai_key *owner, const char *name)
{
    struct rows rows = {0};
    const struct pack_genai_key *key;
    for (size_t i = 0; (key = pack_genai_member_at(owner, i)); i++) {
        if (strcmp(key->name, name) == 0 && rows.count++ == 0)
            rows.first = key;
    }
    return rows;
}

static unsigned kinds_of(struct rows rows)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < rows.count; i++)
        kinds |= 1u << rows.first[i].value;
    return kinds;
}

/* A key that is listed with a scalar is not also read as any other key. */
static const struct pack_genai_key *row_in(struct rows listed, struct rows others,
                                           enum pack_genai_value value, int32_t release)
{
    for (size_t i = 0; i < listed.count + others.count; i++) {
        bool is_listed = i < listed.count;
        const struct pack_genai_key *key =
            is_listed ? &listed.first[i] : &others.first[i - listed.count];
        if (!pack_lifetime_has(key->lifetime, release))
            continue;
        if (key->value == value)
            return key;
        if (is_listed && key->value < PACK_GENAI_OBJECT)
            others.count = 0;
    }
    return NULL;
}

struct pack_genai_match pack_genai_match(const struct pack_genai_key *owner, const char *name,
                                         enum pack_genai_value value, int32_t release)
{
    struct rows listed = rows_named(owner, name), others = rows_named(owner, PACK_GENAI_ANY_KEY);
    struct pack_genai_match match = {.kinds = kinds_of(listed.count ? listed : others),
                                     .is_listed = listed.count > 0};
    const struct pack_genai_key *before = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(releases); i++) {
        const struct pack_genai_key *key = row_in(listed, others, value, releases[i]);
        if (key && !before)
            match.lifetime = (struct pack_lifetime){i ? releases[i] : 0, 0};
        if (before && !key) {
            match.lifetime.left = releases[i];
            if (pack_lifetime_has(match.lifetime, release))
                break;
        }
        match.key = key ? key : match.key;
        before = key;
    }
    return match;
}

const struct pack_genai_limit *pack_genai_limit_at(size_t index)
{
    return index < PACK_COUNT_OF(limits) ? &limits[index] : NULL;
}

const char *pack_genai_type_at(size_t index)
{
    return index < PACK_COUNT_OF(model_types) ? model_types[index].text : NULL;
}

const struct pack_lifetime *pack_genai_type_lifetime(const char *type)
{
    for (size_t i = PACK_COUNT_OF(model_types); i--;) {
        if (strcmp(model_types[i].text, type) == 0)
            return &model_types[i].lifetime;
    }
    return NULL;
}

const struct pack_provider_name *pack_genai_provider_at(size_t index)
{
    return index < PACK_COUNT_OF(providers) ? &providers[index] : NULL;
}

const struct pack_provider_name *pack_genai_provider_find(const char *name)
{
    const struct pack_provider_name *provider;
    for (size_t i = 0; (provider = pack_genai_provider_at(i)); i++) {
        if ((provider->takes_any_case ? strcasecmp : strcmp)(provider->name, name) == 0)
            break;
    }
    return provider;
}
