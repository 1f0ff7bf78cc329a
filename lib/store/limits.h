/* Stated limits of the file system and of archives. */
#ifndef PACK_STORE_LIMITS_H
#define PACK_STORE_LIMITS_H

#define PACK_MAX_ENTRIES 100000  /* files and folders in a pack or an archive */
#define PACK_MAX_PATH_DEPTH 64   /* folders within folders */
#define PACK_MAX_PATH_BYTES 1024 /* length of a path inside a pack */
#define PACK_MAX_LINK_HOPS 40    /* links that lead to links */

#endif
