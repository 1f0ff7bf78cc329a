/* Stated limits of the file system, archives and hubs. */
#ifndef PACK_STORE_LIMITS_H
#define PACK_STORE_LIMITS_H

#define PACK_MAX_ENTRIES 100000  /* files and folders in a pack or an archive */
#define PACK_MAX_PATH_DEPTH 64   /* levels of folders in a pack */
#define PACK_MAX_PATH_BYTES 1024 /* bytes of a path inside a pack */
#define PACK_MAX_LINK_HOPS 40    /* links in a chain of links */

#define PACK_MAX_EXPANSION_GIB 32    /* GiB of an archive's entries, sparse holes apart */
#define PACK_MAX_FEW_ENTRIES 2500    /* entries of an archive that may expand so far */
#define PACK_MAX_MANY_ENTRIES_GIB 1  /* GiB of the entries of an archive that has more */
#define PACK_MAX_EXPANSION_RATIO 100 /* further bytes of entries per byte of the archive */
#define PACK_MAX_KEPT_MIB 192        /* MiB of an archive that are held in memory */

#define PACK_MAX_HUB_PAGES 5000             /* pages of a hub's listing */
#define PACK_MAX_HUB_PAGE_BYTES (32u << 20) /* bytes of one page of a hub's listing */
#define PACK_MAX_HUB_REDIRECTS 10           /* redirects of one request to a hub */
#define PACK_MAX_HUB_ATTEMPTS 5             /* attempts at one request to a hub */
#define PACK_MAX_HUB_WAIT 60                /* seconds of waiting when a hub asks for a pause */

#endif
