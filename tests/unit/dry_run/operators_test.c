/* The operators of `com.microsoft`: a sound node of each, whose result must have the declared
 * width, and one edit for each kind of condition. `make agreement` tries many more. */
#include "listing.h"

#define NODE(name, listing) static const struct listed_pack name = {{{"model.onnx", listing}}}

NODE(grouped, "input q float32[1, 3, 128]\ninput k float32[1, 2, 10, 16]\n"
              "input v float32[1, 2, 10, 16]\nstored last int32[1] 4\nstored total int32[1] 5\n"
              "stored cos float32[20, 8]\nstored sin float32[20, 8]\n"
              ":GroupQueryAttention q,,,k,v,last,total,cos,sin y,pk,pv num_heads=4 kv_num_heads=2 "
              "do_rotary=1\noutput y float32[1, 3, 64]");
NODE(paged, "input q float16[7, 128]\ninput k float16[9, 256, 2, 16]\n"
            "input v float16[9, 256, 2, 16]\ninput o int32[3]\ninput p int32[2]\n"
            "input t int32[2, 4]\n:PagedAttention q,,,k,v,o,p,t y num_heads=4 kv_num_heads=2\n"
            "output y float16[7, 64]");
NODE(multi_head, "input q float32[2, 3, 32]\ninput k float32[2, 4, 7, 8]\n"
                 "input v float32[2, 4, 7, 8]\n:MultiHeadAttention q,k,v y num_heads=4\n"
                 "output y float32[2, 3, 32]");
NODE(projecting, "input x float32[2, 3, 16]\nstored w float32[16, 96]\nstored b float32[96]\n"
                 "input past float32[2, 2, 4, 5, 8]\ninput m int32[2, 8]\n"
                 ":Attention x,w,b,m,past y,present num_heads=4\noutput y float32[2, 3, 32]");
NODE(rotary, "input x float32[1, 3, 64]\nstored p int64[1, 3] 7 8 9\nstored cos float32[10, 8]\n"
             ":RotaryEmbedding x,p,cos,cos y\noutput y float32[1, 3, 64]");
NODE(three_axes, "input x float32[1, 3, 64]\ninput p int64[3, 1, 3]\nstored cos float32[10, 8]\n"
                 ":MRotaryEmbedding x,p,cos,cos y num_heads=4 mrope_section=4,2,2\n"
                 "output y float32[1, 3, 64]");
NODE(quantized, "input x float32[1, 3, 64]\nstored w uint8[6, 2, 16]\nstored s float32[12]\n"
                "stored z uint8[6, 1]\n:MatMulNBits x,w,s,z y K=64 N=6 bits=4 block_size=32\n"
                "output y float32[1, 3, 6]");
NODE(table, "input ids int64[1, 3]\nstored w uint8[10, 32]\nstored s float32[10, 2]\n"
            ":GatherBlockQuantized w,ids,s y block_size=32\noutput y float32[1, 3, 64]");
NODE(turned, "input a float32[2, 3, 8]\nstored b float32[5, 8]\n:FusedMatMul a,b y transB=1\n"
             "output y float32[2, 3, 5]");
NODE(experts, "input x float32[2, 3, 64]\ninput r float32[6, 4]\nstored up uint8[4, 64, 32]\n"
              "stored us float32[4, 64, 2]\nstored down uint8[4, 64, 16]\n"
              "stored ds float32[4, 64, 1]\n:QMoE x,r,up,us,,down,ds y k=2 block_size=32 "
              "activation_type=swiglu swiglu_fusion=1\noutput y float32[2, 3, 64]");
NODE(skip, "input x float32[2, 3, 8]\ninput r float32[1, 3, 8]\nstored g float32[8]\n"
           ":SkipLayerNormalization x,r,g y\noutput y float32[2, 3, 8]");
NODE(embed, "input ids int32[1, 3]\nstored words float32[10, 8]\nstored places float32[6, 8]\n"
            "stored g float32[8]\n:EmbedLayerNormalization ids,,words,places,,g,g y,m\n"
            "output y float32[1, 3, 8]");
NODE(gelu, "input x float32[2, 8]\nstored b float32[8]\n:FastGelu x,b y\noutput y float32[2, 8]");
NODE(conv, "input x float32[2, 8, 5]\nstored w float32[8, 1, 3]\ninput past float32[2, 8, 2]\n"
           ":CausalConvWithState x,w,,past z,y activation=silu\noutput y float32[2, 8, 2]");
NODE(linear, "input q float32[2, 3, 16]\ninput v float32[2, 3, 24]\n"
             "input past float32[2, 4, 8, 6]\ninput g float32[2, 3, 4]\n"
             ":LinearAttention q,q,v,past,g,g y,state q_num_heads=2 kv_num_heads=4\n"
             "output y float32[2, 3, 24]");

#define FAILS "graph-node-fails"

static const struct edit operators_edits[] = {
    {&grouped, "num_heads=4", "num_heads=3", .rule = FAILS, "no multiple of `kv_num_heads` 2"},
    {&grouped, "[1, 3, 128]", "[1, 3, 127]", .rule = FAILS,
     "a multiple of 8 (`num_heads` and twice"},
    {&grouped, "10, 16]", "10, 8]", .rule = FAILS, "to have 16 on axis 3, the head size"},
    {&grouped, "k,v,last", "k,,last", .rule = FAILS, "only one of `past_key` and `past_value`"},
    {&grouped, "int32[1] 5", "int32[1] 12", .rule = FAILS,
     "room for 12 positions, or hold the 9 before"},
    {&grouped, "int32[1] 5", "int32[1] 13", .rule = NULL},
    {&grouped, ",cos,sin", "", .rule = FAILS, "`cos_cache`, which it needs for `do_rotary`"},
    {&grouped, "sin float32[20", "sin float32[19", .rule = FAILS, "to have the shape [20, 8]"},
    {&grouped, "y,pk,pv", "y,pk", .rule = FAILS, "only one of `present_key`"},
    {&grouped, "do_rotary=1", "sliding_window_cache=1 local_window_size=11", .rule = FAILS,
     "hold the 11 positions"},
    {&grouped, "do_rotary=1", "kv_cache_bit_width=8", .rule = FAILS, "`k_quant_type` calls for 0"},
    {&grouped, "last int32[1] 4", "last int32[1] 1", .rule = FAILS, "the last position"},
    {&multi_head, "num_heads=4", "num_heads=2", .rule = FAILS, "to have the shape [2, 2, 7, 16]"},
    {&multi_head, "k float32[2, 4, 7, 8]", "k float32[2, 7, 4, 2, 8]", .rule = FAILS,
     "3 or 4 axes"},
    {&projecting, "int32[2, 8]", "int32[2, 3]", .rule = FAILS,
     "8 on axis 1, the number of all positions"},
    {&projecting, "num_heads=4", "num_heads=5", .rule = FAILS, "split into 5 heads"},
    {&rotary, "7 8 9", "8 9 10", .rule = FAILS, "to have a row for position 10"},
    {&three_axes, "4,2,2", "4,2,4", .rule = FAILS, "`mrope_section` [4, 2, 4]"},
    {&quantized, "uint8[6, 2, 16]", "uint8[6, 4, 8]", .rule = "graph-quantized-shape",
     "[6, 2, 16]"},
    {&quantized, "uint8[6, 1]", "uint8[6, 2]", .rule = "graph-quantized-shape", "[6, 1]"},
    {&quantized, "float32[12]", "float32[6, 2]", .rule = NULL},
    {&quantized, "bits=4", "bits=3", .rule = "graph-quantized-attribute", "2, 4 or 8"},
    {&table, "block_size=32", "block_size=16", .rule = FAILS, "to have the shape [10, 4]"},
    {&turned, "transB=1", "transB=0", .rule = FAILS, "to have 8 on axis 0"},
    {&turned, "b float32[5, 8]", "b float32[5]", .rule = FAILS, "inner sizes"},
    {&experts, "[4, 64, 2]", "[4, 64, 4]", .rule = FAILS, "to have the shape [4, 64, 2]"},
    {&experts, "float32[6, 4]", "float32[3, 4]", .rule = FAILS, "to have the shape [6, ?]"},
    {&experts, "swiglu_fusion=1", "swiglu_fusion=2", .rule = FAILS, "`swiglu_fusion` to be 1"},
    {&skip, "float32[8]", "float32[1, 8]", .rule = FAILS, "to have the shape [8]"},
    {&embed, "places float32[6", "places float32[2", .rule = FAILS, "a row for position 2"},
    {&gelu, "float32[8]", "float32[4]", .rule = FAILS, "to have the shape [8]"},
    {&conv, "[8, 1, 3]", "[8, 1, 4]", .rule = FAILS, "to have the shape [2, 8, 3]"},
    {&linear, "past,g,g", "past,g", .rule = FAILS, "`beta`, which it needs for its `update_rule`"},
    {&linear, "q_num_heads=2", "q_num_heads=4", .rule = FAILS, "to have the shape [2, 4, 4, 6]"},
};
TEST_EDITS(operators)

/* It has no kernel for the CPU, so no provider is named. */
TEST(a_paged_cache_has_the_heads_of_its_node)
{
    struct edit edit = {&paged, "k float16[9, 256, 2", .replacement = "k float16[9, 256, 4"};
    ck_assert_uint_eq(pack_sink_count(test_validate(listing_write(&paged, NULL), NULL), PACK_ERROR),
                      0);
    expect_finding(test_validate(listing_write(&paged, &edit), NULL), FAILS, 0, "`kv_num_heads`");
}
