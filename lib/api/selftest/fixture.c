/* Writes the self-test's files. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "selftest.h"

void fixture_write(struct fixture *pack, const char *name, struct pack_slice bytes)
{
    if (pack->failure)
        return;
    char *path = pack_format(pack->arena, "%s/%s", pack->directory, name);
    for (char *slash = path + strlen(pack->directory) + 1; (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        mkdir(path, 0700); /* if that fails, so does the open */
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
    if ((file && fclose(file) != 0) || !written)
        pack->failure = pack_format(pack->arena, "cannot write %s: %s", path, strerror(errno));
}

void fixture_text(struct fixture *pack, const char *name, const char *text)
{
    fixture_write(pack, name, (struct pack_slice){text, strlen(text)});
}
