#include "samples.h"

const struct pack_validate_options metadata_only = {.metadata_only = true};

const char *pack_of_sample(const char *sample)
{
    const char *directory = test_directory();
    test_write_bytes(directory, METADATA, test_read(SAMPLES, sample));
    return directory;
}

const struct pack_sink *validate_text(const char *text)
{
    const char *directory = test_directory();
    test_write(directory, METADATA, text);
    return test_validate(directory, &metadata_only);
}
