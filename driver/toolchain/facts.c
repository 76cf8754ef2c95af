#include "toolchain/facts.h"

int facts_trait(const Facts *facts, Trait trait)
{
    return releases_trait(&facts->releases, facts->toolkit.version, trait);
}
