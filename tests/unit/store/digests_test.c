/* `SHA256SUMS`, as sha256sum writes it. */
#include "support/findings.h"

static const struct pack_validate_options deep = {.deep = true};

static const char *example_with_list(const char *options, const char *then)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, pack_format(test_arena,
                                 "echo > 'odd\\name\n.txt' && touch SHA256SUMS && "
                                 "find . -type f -exec sha256sum %s {} + > SHA256SUMS && %s",
                                 options, then));
    return pack;
}

static const char *const forms[][2] = {
    {"--text", "true"},
    {"--binary", "true"},
    {"--tag", "true"},
    {"", "sed -i 's,  \\./,  ,; s/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' SHA256SUMS"},
    {"", "sed -i 's/^[0-9a-f]*/\\U&/; 1s/^/# release 2\\n\\n/' SHA256SUMS"},
    {"", "touch SHA256SUMS.asc .gitattributes"},
};

TEST_EACH(each_form_passes_and_shows_a_changed_byte, PACK_COUNT_OF(forms))
{
    const char *pack = example_with_list(forms[_i][0], forms[_i][1]);
    expect_clean(test_validate(pack, &deep));
    test_shell(pack, "printf x | dd of=model.onnx.data conv=notrunc status=none");
    expect_clean(test_validate(pack, NULL));
    const struct pack_diag *diag =
        expect_only(test_validate(pack, &deep), "digest-mismatch",
                    test_line_of(pack, "SHA256SUMS", NULL, "model.onnx.data"), NULL);
    ck_assert_str_eq(diag->subject.file, "model.onnx.data");
}

static const struct {
    const char *change, *rule, *text;
} defects[] = {
    {"rm odd*", "file-missing", "SHA256SUMS"},
    {"rm model.onnx.data", "file-missing", "model.onnx.data"},
    {"echo > policies/notes.txt", "digest-unlisted", "policies/notes.txt"},
    {"printf '%064d  ../other\\n' 0 >> SHA256SUMS", "file-outside", "../other"},
    {"md5sum model.onnx > SHA256SUMS", "digest-list-malformed", "64 hexadecimal"},
    {"iconv -t UTF-16 SHA256SUMS > x && mv x SHA256SUMS", "digest-list-malformed", "UTF-16"},
    {"cd policies && printf '%064d  stop.onnx' 0 > SHA256SUMS", "digest-mismatch", "policies/stop"},
};

TEST_EACH(each_defect_is_one_finding, PACK_COUNT_OF(defects))
{
    expect_only(test_validate(example_with_list("", defects[_i].change), &deep), defects[_i].rule,
                0, defects[_i].text);
}
