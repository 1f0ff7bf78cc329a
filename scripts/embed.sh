#!/usr/bin/env bash
# Prints the C source of pack_embedded() for the given files under schemas/.
set -euo pipefail

echo '#include "base/embedded.h"'
index=0
for file; do
    echo "static const unsigned char file$((index++))[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo 'struct pack_slice pack_embedded(const char *name) {'
index=0
for file; do
    echo "if (pack_streq(name, \"${file#schemas/}\"))"
    echo "    return (struct pack_slice){(const char *)file$index, sizeof file$index - 1};"
    index=$((index + 1))
done
echo '(void)name; return (struct pack_slice){0}; }'
