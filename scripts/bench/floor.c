/* The floor under any validator: parses a YAML file to libyaml events, and does nothing else. */
#include <stdio.h>
#include <yaml.h>

int main(int argc, char **argv)
{
    yaml_parser_t parser;
    yaml_event_t event;
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file || !yaml_parser_initialize(&parser))
        return 2;
    yaml_parser_set_input_file(&parser, file);
    for (int more = 1; more; yaml_event_delete(&event)) {
        if (!yaml_parser_parse(&parser, &event))
            return 1;
        more = event.type != YAML_STREAM_END_EVENT;
    }
    yaml_parser_delete(&parser);
    return fclose(file);
}
