#include "probe/sources.h"

Sources sources_probe(const Prober *prober, const Facts *facts, const Cmdline *line)
{
    (void)prober, (void)facts, (void)line;
    return (Sources){0};
}
