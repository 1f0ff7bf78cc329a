/* All that the store asks of libarchive, which is loaded on first use. */
#include "store/unpacker.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dynlib.h"
#include "base/text.h"

#define FUNCTIONS(X)                                                                               \
    X(archive_read_new)                                                                            \
    X(archive_read_free)                                                                           \
    X(archive_read_open_fd)                                                                        \
    X(archive_read_next_header)                                                                    \
    X(archive_read_data_block)                                                                     \
    X(archive_read_support_filter_bzip2)                                                           \
    X(archive_read_support_filter_gzip)                                                            \
    X(archive_read_support_filter_xz)                                                              \
    X(archive_read_support_filter_zstd)                                                            \
    X(archive_read_support_format_tar)                                                             \
    X(archive_read_support_format_zip_seekable)                                                    \
    X(archive_errno)                                                                               \
    X(archive_error_string)                                                                        \
    X(archive_format_name)                                                                         \
    X(archive_filter_bytes)                                                                        \
    X(archive_entry_pathname)                                                                      \
    X(archive_entry_symlink)                                                                       \
    X(archive_entry_hardlink)                                                                      \
    X(archive_entry_mode)                                                                          \
    X(archive_entry_size)                                                                          \
    X(archive_entry_is_data_encrypted)                                                             \
    X(archive_entry_sparse_reset)                                                                  \
    X(archive_entry_sparse_next)

struct api {
    FUNCTIONS(PACK_DYNLIB_FIELD)
};

enum {
    READ_BYTES = 64 * 1024,
    TAR_MAGIC_OFFSET = 257,
    HEADER_EFFORT = 4096,
};

struct pack_unpacker {
    struct pack_arena *arena;
    struct api api;
    struct archive *archive;
    enum pack_container container;
    locale_t locale;
    uint64_t file_size;
    const char *failure;
    bool undecodable; /* the failure is no fault of the archive */
    uint64_t delivered;

    size_t headers; /* read so far */
    struct pack_member member;
    struct pack_slice block;
    uint64_t block_offset;
    uint64_t passed; /* the entry's bytes before this are gone */
    bool drained;
};

static enum pack_container container_of(int descriptor)
{
    static const struct {
        const char *magic;
        size_t offset, length;
        enum pack_container container;
    } signatures[] = {
        {"ustar", TAR_MAGIC_OFFSET, 5, PACK_CONTAINER_TAR},
        {"PK\3\4", 0, 4, PACK_CONTAINER_ZIP},
        {"PK\5\6", 0, 4, PACK_CONTAINER_ZIP},
        {"\x1f\x8b", 0, 2, PACK_CONTAINER_GZIP},
        {"BZh", 0, 3, PACK_CONTAINER_BZIP2},
        {"\3757zXZ", 0, 5, PACK_CONTAINER_XZ},
        {"\x28\xb5\x2f\xfd", 0, 4, PACK_CONTAINER_ZSTD},
        {"\x2a\x4d\x18", 1, 3,
         PACK_CONTAINER_ZSTD}, /* a skippable frame, as parallel compressors write first */
    };
    char head[TAR_MAGIC_OFFSET + 8] = {0};
    if (pread(descriptor, head, sizeof head, 0) < 0)
        return PACK_CONTAINER_NONE;
    for (size_t i = 0; i < PACK_COUNT_OF(signatures); i++) {
        if (!memcmp(head + signatures[i].offset, signatures[i].magic, signatures[i].length))
            return signatures[i].container;
    }
    return PACK_CONTAINER_NONE;
}

bool pack_unpacker_recognises(struct pack_arena *arena, const char *path)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    bool recognised =
        container_of(*pack_disk_descriptor(scratch, path, O_RDONLY)) != PACK_CONTAINER_NONE;
    pack_arena_destroy(scratch);
    return recognised;
}

static void note_undecodable(struct pack_unpacker *unpacker, const char *why)
{
    unpacker->failure = why;
    unpacker->undecodable = true;
}

/* libarchive has one error number for damage and for methods that it lacks. */
static const char *lacking_method(struct pack_arena *arena, const char *text)
{
    if (strstr(text, "requires too much memory"))
        return "its zstd window is larger than libarchive decodes; unpack it first, with "
               "`zstd -d --long=31`";
    if (strstr(text, "Unsupported ZIP compression") || strstr(text, "Invalid options"))
        return pack_format(arena, "libarchive cannot decode it (%s); unpack it first", text);
    return NULL;
}

static void note_failure(struct pack_unpacker *unpacker)
{
    if (unpacker->api.archive_errno(unpacker->archive) == ENOMEM)
        pack_arena_exhausted(unpacker->arena);
    const char *text = unpacker->api.archive_error_string(unpacker->archive);
    /* Whatever goes wrong while an entry is skipped, libarchive calls it truncation. */
    if (!text ||
        (pack_starts_with(text, "Truncated input") && unpacker->container != PACK_CONTAINER_TAR))
        text = "the data is truncated or damaged";
    unpacker->failure = pack_strndup(unpacker->arena, text, strcspn(text, "\n"));
    const char *lacking = lacking_method(unpacker->arena, unpacker->failure);
    if (lacking)
        note_undecodable(unpacker, lacking);
}

static void release(void *resource)
{
    struct pack_unpacker *unpacker = resource;
    if (unpacker->archive)
        unpacker->api.archive_read_free(unpacker->archive);
    if (unpacker->locale)
        freelocale(unpacker->locale);
}

/* Only the one decompressor is enabled. A result other than OK means that libarchive was built
 * without it and would start an external program, which is not allowed. */
static bool enable_container(struct pack_unpacker *unpacker)
{
    const struct api *api = &unpacker->api;
    int (*const filters[])(struct archive *) = {
        [PACK_CONTAINER_GZIP] = api->archive_read_support_filter_gzip,
        [PACK_CONTAINER_BZIP2] = api->archive_read_support_filter_bzip2,
        [PACK_CONTAINER_XZ] = api->archive_read_support_filter_xz,
        [PACK_CONTAINER_ZSTD] = api->archive_read_support_filter_zstd,
    };
    int (*filter)(struct archive *) = filters[unpacker->container];
    if (filter && filter(unpacker->archive) != ARCHIVE_OK)
        return false;
    /* Only a zip's central directory tells links from files. */
    if (unpacker->container == PACK_CONTAINER_ZIP)
        return api->archive_read_support_format_zip_seekable(unpacker->archive) == ARCHIVE_OK;
    return api->archive_read_support_format_tar(unpacker->archive) == ARCHIVE_OK;
}

/* libarchive converts names to the locale's encoding. Under "C" it hands over a tar's bytes as
 * they are, but has no name at all for a zip entry that is marked as UTF-8. */
static locale_t locale_for(enum pack_container container)
{
    locale_t locale =
        container == PACK_CONTAINER_ZIP ? newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0) : 0;
    return locale ? locale : newlocale(LC_CTYPE_MASK, "C", (locale_t)0);
}

enum pack_status pack_unpacker_open(struct pack_arena *arena, const char *path,
                                    struct pack_unpacker **out_unpacker, struct pack_error *error)
{
    static const char *const names[] = {FUNCTIONS(PACK_DYNLIB_NAME)};
    struct pack_unpacker *unpacker = PACK_NEW(arena, struct pack_unpacker);
    int descriptor = *pack_disk_descriptor(arena, path, O_RDONLY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return pack_fail(error, PACK_FAILED, "%s", strerror(errno));
    PACK_TRY(
        pack_dynlib_load("libarchive.so.13", names, PACK_COUNT_OF(names), &unpacker->api, error));
    unpacker->arena = arena;
    unpacker->file_size = (uint64_t)status.st_size;
    unpacker->container = container_of(descriptor);
    pack_arena_defer(arena, release, unpacker);
    unpacker->locale = locale_for(unpacker->container);
    unpacker->archive = unpacker->api.archive_read_new();
    if (!unpacker->archive || !unpacker->locale)
        pack_arena_exhausted(arena);
    if (!enable_container(unpacker)) {
        note_failure(unpacker);
        return pack_fail(error, PACK_FAILED, "libarchive was built without this compression: %s",
                         unpacker->failure);
    }
    if (unpacker->api.archive_read_open_fd(unpacker->archive, descriptor, READ_BYTES) !=
        ARCHIVE_OK) {
        note_failure(unpacker);
        if (unpacker->container == PACK_CONTAINER_ZIP)
            unpacker->failure = "the zip has no directory at its end, so it was probably cut short";
    }
    *out_unpacker = unpacker;
    return pack_unpacker_status(unpacker, error);
}

static uint64_t stored_size(const struct api *api, struct archive_entry *entry, uint64_t size)
{
    if (!api->archive_entry_sparse_reset(entry))
        return size;
    uint64_t stored = 0;
    for (la_int64_t offset, length;
         api->archive_entry_sparse_next(entry, &offset, &length) == ARCHIVE_OK;)
        stored += (uint64_t)length;
    return stored;
}

static bool is_stored_plainly(const struct pack_unpacker *unpacker)
{
    if (unpacker->container == PACK_CONTAINER_ZIP)
        return strstr(unpacker->api.archive_format_name(unpacker->archive), "(uncompressed)");
    return unpacker->container == PACK_CONTAINER_TAR &&
           unpacker->member.stored_size == unpacker->member.size;
}

/* libarchive leaves a zip's name as it is unless it is UTF-8. Any other is in code page 437, as
 * Windows writes it, often with backslashes. */
static void decode_zip_name(struct pack_unpacker *unpacker)
{
    struct pack_member *member = &unpacker->member;
    struct pack_slice raw = pack_text_of(member->name);
    if (pack_text_valid_length(raw) == raw.length)
        return;
    size_t room = raw.length * strlen(PACK_REPLACEMENT_CHARACTER);
    char *name = pack_alloc(unpacker->arena, room + 1, 1), *from = (char *)raw.data, *to = name;
    iconv_t converter = iconv_open("UTF-8", "CP437");
    if ((intptr_t)converter == -1) {
        note_undecodable(unpacker, "this system cannot convert its names from code page 437");
        return;
    }
    iconv(converter, &from, &raw.length, &to, &room);
    iconv_close(converter);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    member->name = name;
    if (pack_ends_with(name, "/"))
        member->mode = S_IFDIR;
}

static int read_header(struct pack_unpacker *unpacker)
{
    const struct api *api = &unpacker->api;
    struct archive_entry *entry;
    locale_t outer = uselocale(unpacker->locale);
    int result = api->archive_read_next_header(unpacker->archive, &entry);
    if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
        la_int64_t size = api->archive_entry_size(entry);
        unpacker->member = (struct pack_member){
            .index = unpacker->headers++,
            .name = api->archive_entry_pathname(entry),
            .symbolic_link = api->archive_entry_symlink(entry),
            .hard_link = api->archive_entry_hardlink(entry),
            .mode = api->archive_entry_mode(entry),
            .size = size > 0 ? (uint64_t)size : 0,
            .encrypted = api->archive_entry_is_data_encrypted(entry) != 0,
        };
        unpacker->member.stored_size = stored_size(api, entry, unpacker->member.size);
        if (is_stored_plainly(unpacker))
            unpacker->member.plain_offset = pack_unpacker_progress(unpacker);
    }
    uselocale(outer);
    return result;
}

const struct pack_member *pack_unpacker_next(struct pack_unpacker *unpacker)
{
    if (unpacker->failure)
        return NULL;
    unpacker->block.length = 0;
    unpacker->block_offset = unpacker->passed = 0;
    unpacker->drained = false;
    int result = read_header(unpacker);
    if (result == ARCHIVE_EOF) {
        /* A plain tar is skipped through by seeking, which succeeds even beyond the file's end. */
        if (unpacker->container == PACK_CONTAINER_TAR &&
            pack_unpacker_progress(unpacker) > unpacker->file_size)
            unpacker->failure = "the last entry is cut short";
        return NULL;
    }
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
        note_failure(unpacker);
    else if (!unpacker->member.name)
        unpacker->failure = "the name of an entry cannot be decoded";
    else if (unpacker->member.encrypted)
        note_undecodable(unpacker, "it is encrypted; unpack it with its password first");
    else if (unpacker->container == PACK_CONTAINER_ZIP)
        decode_zip_name(unpacker);
    return unpacker->failure ? NULL : &unpacker->member;
}

bool pack_unpacker_can_reach(const struct pack_unpacker *unpacker, size_t index, uint64_t offset)
{
    return !unpacker->failure && (index >= unpacker->headers ||
                                  (index + 1 == unpacker->headers && offset >= unpacker->passed));
}

bool pack_unpacker_reach(struct pack_unpacker *unpacker, size_t index)
{
    while (unpacker->headers <= index) {
        if (pack_unpacker_next(unpacker))
            continue;
        if (!unpacker->failure)
            unpacker->failure = "the archive changed while it was being read";
        return false;
    }
    return true;
}

bool pack_unpacker_block(struct pack_unpacker *unpacker, uint64_t *out_offset,
                         struct pack_slice *out_bytes)
{
    if (unpacker->failure || unpacker->drained)
        return false;
    const void *data = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int result = unpacker->api.archive_read_data_block(unpacker->archive, &data, &length, &offset);
    uint64_t size = unpacker->member.size;
    unpacker->passed = unpacker->block_offset + unpacker->block.length;
    unpacker->block.length = 0;
    unpacker->drained = result != ARCHIVE_OK;
    if (result != ARCHIVE_OK && result != ARCHIVE_EOF)
        note_failure(unpacker); /* a mere warning here is a wrong checksum or size */
    else if (result == ARCHIVE_OK && ((uint64_t)offset > size || length > size - (uint64_t)offset))
        unpacker->failure = "an entry holds more data than its header states";
    if (unpacker->failure || unpacker->drained)
        return false;
    unpacker->delivered += length;
    *out_offset = unpacker->block_offset = (uint64_t)offset;
    *out_bytes = unpacker->block = (struct pack_slice){data, length};
    return true;
}

size_t pack_unpacker_read(struct pack_unpacker *unpacker, uint64_t offset, void *buffer,
                          size_t count)
{
    uint64_t start = unpacker->block_offset;
    struct pack_slice block = unpacker->block;
    while (offset >= start + block.length) {
        if (!pack_unpacker_block(unpacker, &start, &block)) {
            start = UINT64_MAX; /* a hole up to the end */
            break;
        }
    }
    if (unpacker->failure)
        return 0;
    uint64_t available = offset < start ? start - offset : start + block.length - offset;
    count = count < available ? count : (size_t)available;
    if (offset < start)
        memset(buffer, 0, count);
    else
        memcpy(buffer, block.data + (offset - start), count);
    return count;
}

enum pack_container pack_unpacker_container(const struct pack_unpacker *unpacker)
{
    return unpacker->container;
}

const char *pack_unpacker_failure(const struct pack_unpacker *unpacker)
{
    return unpacker->failure;
}

enum pack_status pack_unpacker_status(const struct pack_unpacker *unpacker,
                                      struct pack_error *error)
{
    if (!unpacker->failure)
        return PACK_OK;
    return pack_fail(error, unpacker->undecodable ? PACK_UNSUPPORTED : PACK_INVALID, "%s",
                     unpacker->failure);
}

uint64_t pack_unpacker_effort(const struct pack_unpacker *unpacker)
{
    bool seeks =
        unpacker->container == PACK_CONTAINER_TAR || unpacker->container == PACK_CONTAINER_ZIP;
    return unpacker->headers * HEADER_EFFORT +
           (seeks ? unpacker->delivered : pack_unpacker_progress(unpacker));
}

uint64_t pack_unpacker_progress(const struct pack_unpacker *unpacker)
{
    la_int64_t bytes = unpacker->api.archive_filter_bytes(unpacker->archive, 0);
    return bytes > 0 ? (uint64_t)bytes : 0;
}
