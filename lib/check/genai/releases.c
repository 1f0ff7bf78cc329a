/* Which releases of ONNX Runtime GenAI read the config. It states no version, and an unknown key is
 * fatal, so its keys decide. */
#include <string.h>

#include "check/genai/genai.h"
#include "runtime/target.h"

static bool is_before(const char *left, const char *right)
{
    return pack_release_parse(left) < pack_release_parse(right);
}

bool pack_genai_release_reaches(const struct pack_genai_check *genai, const char *release)
{
    return genai->release && !is_before(genai->release, release);
}

/* The key that came last, or NULL. A vendor's build reads its own keys whatever its release. */
static const struct pack_genai_dated_key *newest_key(const struct pack_genai_check *genai)
{
    const struct pack_genai_dated_key *newest = NULL;
    PACK_EACH (key, genai->dated_keys) {
        if (key->since && !key->vendor && (!newest || is_before(newest->since, key->since)))
            newest = key;
    }
    return newest;
}

static bool is_within(const char *path, const struct pack_genai_dated_key *outer)
{
    return outer && pack_starts_with(path, outer->path) && path[strlen(outer->path)] == '.';
}

static void report_too_new(struct pack_genai_check *genai, const struct pack_genai_dated_key *key,
                           const struct pack_genai_dated_key *newest)
{
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_key_too_new, key->span,
                    "`%s` needs ONNX Runtime GenAI %s%s, and the target is %s", key->path,
                    key->since, key->vendor ? " or the vendor's build" : "", genai->release);
    if (newest && !key->vendor)
        pack_diag_help(genai->sink, diag,
                       "the lowest release that reads this config is %s, because of `%s`",
                       newest->since, newest->path);
}

static void report_retired(struct pack_genai_check *genai, const struct pack_genai_dated_key *key,
                           const struct pack_genai_dated_key *newest)
{
    const char *target = pack_genai_target(genai);
    bool conflicts = newest && !is_before(newest->since, key->dropped);
    const char *consequence = ", so only earlier releases read this config";
    if (conflicts)
        consequence =
            pack_format(genai->arena, ", and `%s` needs %s, so no release reads this config",
                        newest->path, newest->since);
    else if (target)
        consequence = pack_format(genai->arena, ", and the target is %s", target);
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_retired_key, key->span,
                                         "ONNX Runtime GenAI dropped `%s` in %s%s", key->path,
                                         key->dropped, consequence);
    if (target || conflicts)
        diag->severity = PACK_ERROR;
    if (conflicts)
        pack_diag_relate(genai->sink, diag, newest->span, "first read by %s", newest->since);
    pack_diag_help(genai->sink, diag, "from %s on, use %s", key->dropped, key->instead);
    if (key->successor)
        pack_diag_edit(genai->sink, diag, key->span, "%s", key->successor);
}

void pack_genai_check_releases(struct pack_genai_check *genai)
{
    const char *target = pack_genai_target(genai);
    const struct pack_genai_dated_key *newest = newest_key(genai), *refused = NULL;
    genai->release = target ? target : newest ? newest->since : NULL;
    PACK_EACH (key, genai->dated_keys) {
        if (is_within(key->path, refused))
            continue;
        if (target && key->since && is_before(target, key->since)) {
            report_too_new(genai, key, newest);
            refused = key;
        } else if (key->dropped && !(target && is_before(target, key->dropped))) {
            report_retired(genai, key, newest);
        } else if (key->vendor) {
            pack_report(genai->sink, &pack_rule_genai_vendor_key, key->span,
                        "`%s` is for AMD's Ryzen AI build; ONNX Runtime GenAI itself refuses it "
                        "before %s, and passes it on unread since",
                        key->path, key->since);
        }
    }
    if (newest && !target)
        pack_report(genai->sink, &pack_rule_genai_lowest_release, newest->span,
                    "this config needs ONNX Runtime GenAI %s or later, because of `%s`",
                    newest->since, newest->path);
}
