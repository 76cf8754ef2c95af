#pragma once

// scripts/package reads this line too.
#define NVCCW_VERSION "0.1.0"
