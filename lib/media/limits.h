/* Bounds on images and sound, whether decoded from a request or asked for by a pack's program. */
#ifndef PACK_MEDIA_LIMITS_H
#define PACK_MEDIA_LIMITS_H

#define PACK_MAX_IMAGE_PIXELS 67108864    /* pixels of an image, decoded or resized */
#define PACK_MAX_IMAGE_SIDE 65536         /* pixels along one side of an image */
#define PACK_MAX_IMAGE_TILES 1024         /* tiles of one image */
#define PACK_MAX_MEDIA_ELEMENTS 268435456 /* elements of a preprocessed tensor */
#define PACK_MAX_AUDIO_SAMPLES 67108864   /* samples of a sound, decoded or resampled */
#define PACK_MAX_SPEECH_TEXT 1048576      /* bytes of an assembled speech prompt */

#endif
