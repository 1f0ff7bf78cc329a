/* Stated limits of the file system and of archives. */
#ifndef PACK_STORE_LIMITS_H
#define PACK_STORE_LIMITS_H

#define PACK_MAX_ENTRIES 100000  /* files and folders in a pack or an archive */
#define PACK_MAX_PATH_DEPTH 64   /* levels of folders in a pack */
#define PACK_MAX_PATH_BYTES 1024 /* bytes of a path inside a pack */
#define PACK_MAX_LINK_HOPS 40    /* links in a chain of links */

#define PACK_MAX_EXPANSION_GIB 32    /* GiB of an archive's entries, sparse holes apart */
#define PACK_MAX_EXPANSION_RATIO 100 /* further bytes of entries per byte of the archive */
#define PACK_MAX_KEPT_MIB 192        /* MiB of an archive that are held in memory */
#define PACK_MAX_ARCHIVE_PASSES 128  /* passes over an archive for bytes that are not held */

#endif
