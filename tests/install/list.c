/* A program that knows only the installed pack.h: prints each component of a pack. */
#include <pack.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return PACK_FAILED;
    struct pack_components *list;
    enum pack_status status = pack_components_open(argv[1], 0, &list);
    if (status != PACK_OK)
        fprintf(stderr, "%s\n", pack_components_error(list));
    for (size_t i = 0; i < pack_components_count(list); i++) {
        const struct pack_component *component = pack_components_at(list, i);
        printf("%s %s %s\n", component->name, component->role, component->status);
    }
    pack_components_free(list);
    return (int)status;
}
