/* Limits on weight and adapter files. */
#ifndef PACK_FORMAT_WEIGHTS_LIMITS_H
#define PACK_FORMAT_WEIGHTS_LIMITS_H

#define PACK_MAX_SAFETENSORS_HEADER 100000000 /* bytes of a safetensors header */
#define PACK_MAX_STORED_TENSORS 500000        /* entries of a safetensors header */
#define PACK_MAX_STORED_AXES 4000000          /* sizes and offsets in a safetensors header */
#define PACK_MAX_SHARDS 50000                 /* shards of a safetensors checkpoint */
#define PACK_MAX_WEIGHT_KEYS 100000           /* pairs of factors in one adapter file */
#define PACK_MAX_WEIGHT_KEY 1024              /* bytes of the name of a LoRA factor */
#define PACK_MAX_PEFT_PATTERNS 4096       /* entries of a PEFT `rank_pattern` or `alpha_pattern` */
#define PACK_MAX_PEFT_PATTERN 16384       /* bytes of a pattern in a PEFT config */
#define PACK_MAX_PEFT_CODE_MIB 16         /* MiB of compiled patterns of a PEFT config */
#define PACK_MAX_PEFT_STEPS 20000000      /* steps in matching the patterns of a PEFT config */
#define PACK_MAX_ADAPTER_PARAMETERS 20000 /* parameters of an `.onnx_adapter` */
#define PACK_MAX_PARAMETER_RANK 64        /* axes of a parameter of an `.onnx_adapter` */

#endif
