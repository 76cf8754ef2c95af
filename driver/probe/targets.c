#include "probe/targets.h"

Targets targets_probe(const Prober *prober, const Facts *facts, const Cmdline *line)
{
    (void)prober, (void)facts, (void)line;
    return (Targets){0};
}
