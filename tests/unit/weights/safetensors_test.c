/* Safetensors headers, and the index of a sharded checkpoint. */
#include "stored.h"

#define TENSOR(name, dtype, shape, offsets)                                                        \
    "'" name "':{'dtype':'" dtype "','shape':[" shape "],'data_offsets':[" offsets "]}"
#define FIRST TENSOR("a", "F32", "2", "0,8")

static const struct pack_sink *examine(const char *directory, const char *name)
{
    struct pack_check *check = check_of(directory);
    pack_require_safetensors(check, file_of(check, name), (struct pack_span){0}, "the weights");
    return check->sink;
}

static const struct {
    const char *header;
    size_t bytes;
    const char *rule, *text;
} headers[] = {
    {"{}", 0, NULL, NULL},
    {"{'__metadata__':{'format':'pt'}," FIRST "}", 8, NULL, NULL},
    {"{" TENSOR("b", "F4", "2,3", "4,7") "," TENSOR("e", "I8", "0",
                                                    "4,4") "," TENSOR("s", "F32", "", "0,4") "}",
     7, NULL, NULL},
    {"{" TENSOR("huge", "U8", "5000000000", "0,5000000000") "}", 5000000000, NULL, NULL},
    {"{" FIRST "}", 7, "weights-cut", "the first tensor hit is `a`"},
    {"{" FIRST "}", 9, "weights-malformed", "1 bytes follow"},
    {"{" FIRST "," FIRST "}", 8, "weights-malformed", "listed twice"},
    {"{" FIRST "," TENSOR("b", "F32", "2", "4,12") "}", 12, "weights-malformed", "overlaps `a`"},
    {"{" TENSOR("a", "F32", "2", "4,12") "}", 12, "weights-malformed", "gap of 4"},
    {"{" TENSOR("a", "F32", "3", "0,8") "}", 8, "weights-malformed", "float32[3] needs 12"},
    {"{" TENSOR("a", "f32", "2", "0,8") "}", 8, "weights-malformed", "unknown dtype `f32`"},
    {"{" TENSOR("a", "F32", "2.0", "0,8") "}", 8, "weights-malformed", "unsigned integers"},
    {"{" TENSOR("a", "F32", "2", "8,0") "}", 8, "weights-malformed", "`data_offsets`"},
    {"{" TENSOR("a", "F4", "3", "0,2") "}", 2, "weights-malformed", "whole number"},
    {"{" TENSOR("a", "U8", "4294967296,4294967296,0", "0,0") "}", 0, "weights-malformed",
     "overflows"},
    {"{'a':{'dtype':'F32','shape':[2]}}", 8, "weights-malformed", "no `data_offsets`"},
    {"{'__metadata__':{'step':1}}", 0, "weights-malformed", "`step`"},
    {"{" FIRST, 8, "weights-malformed", "not valid JSON"},
    {"\xef\xbb\xbf{}", 0, "weights-malformed", "JSON object"},
    {" {}", 0, "weights-irregular", "first byte"},
    {"{'__metadata__':null}", 0, "weights-irregular", "null"},
    {"{'a':['F32',[2],[0,8]]}", 8, "weights-irregular", "a list"},
    {"{" FIRST "," TENSOR("a\\u0000", "U8", "1", "8,9") "}", 9, "weights-irregular", "NUL"},
    {"{" TENSOR("a", "U8", "1", "0,1") "," TENSOR("b", "F32", "1", "1,5") "}", 5,
     "weights-misaligned", "`b`"},
};

TEST_EACH(header, PACK_COUNT_OF(headers))
{
    const char *directory = test_directory();
    test_write_safetensors(directory, "model.safetensors", headers[_i].header, headers[_i].bytes);
    const struct pack_sink *sink = examine(directory, "model.safetensors");
    if (headers[_i].rule)
        expect_only(sink, headers[_i].rule, 0, headers[_i].text);
    else
        ck_assert_uint_eq(sink->diags.count, 0);
}

TEST(files_without_a_whole_header)
{
    const char *directory = test_directory();
    test_write_safetensors(directory, "model.safetensors", "{" FIRST "}", 8);
    test_resize(directory, "model.safetensors", 20);
    expect_only(examine(directory, "model.safetensors"), "weights-cut", 0, "header alone");
    test_write(directory, "model.safetensors", "");
    expect_only(examine(directory, "model.safetensors"), "weights-malformed", 0, "empty");
    test_write(directory, "model.safetensors", "<html>Not found</html>");
    expect_only(examine(directory, "model.safetensors"), "weights-malformed", 0,
                "not a safetensors");
}

TEST(a_container_may_be_padded)
{
    const char *directory = test_directory();
    test_write_safetensors(directory, "model.q4nx", "{" TENSOR("a", "F32", "2", "8,16") "}", 64);
    expect_clean(examine(directory, "model.q4nx"));
}

#define ONE "model-00001-of-00002.safetensors"
#define TWO "model-00002-of-00002.safetensors"
#define BOTH "'a':'" ONE "','b':'" TWO "'"

static const struct {
    const char *index, *command, *rule, *text;
} indexes[] = {
    {"{'metadata':{'total_size':12},'weight_map':{" BOTH "}}", "true", NULL, NULL},
    {"{'metadata':{'total_size':99},'weight_map':{" BOTH "}}", "true", "shard-total-size",
     "12 bytes"},
    {"{'metadata':{'total_size':12},'weight_map':{" BOTH "}}", "rm " TWO, "file-missing", TWO},
    {"{'weight_map':{" BOTH ",'c':'" ONE "'}}", "true", "shard-tensor-missing", "`c`"},
    {"{'weight_map':{" BOTH "}}", "cp both " TWO, "shard-tensor-repeated", "`a`"},
    {"{'weight_map':{'a':'both'}}", "true", "shard-unmapped", "tensor `b`"},
    {"{'weight_map':{'a':'" ONE "'}}", "true", "shard-unmapped", TWO},
    {"{'weight_map':{'a':'" ONE "'}}", "rm " TWO, "shard-numbering", "2 shards"},
    {"{'weight_map':{'a':'../" ONE "'}}", "true", "shard-index-invalid", "not within"},
    {"{'weight_map':[]}", "true", "shard-index-invalid", "no `weight_map`"},
};

TEST_EACH(shard_index, PACK_COUNT_OF(indexes))
{
    const char *directory = test_directory();
    test_write_safetensors(directory, ONE, "{" FIRST "}", 8);
    test_write_safetensors(directory, TWO, "{" TENSOR("b", "F32", "1", "0,4") "}", 4);
    test_write_safetensors(directory, "both", "{" FIRST "," TENSOR("b", "F32", "1", "8,12") "}",
                           12);
    write_json(directory, "index.json", indexes[_i].index);
    test_shell(directory, indexes[_i].command);
    struct pack_check *check = check_of(directory);
    pack_check_shard_index(check, file_of(check, "index.json"));
    if (indexes[_i].rule)
        expect_only(check->sink, indexes[_i].rule, 0, indexes[_i].text);
    else
        expect_clean(check->sink);
}
