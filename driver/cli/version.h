#pragma once

// scripts/bundle reads this line too.
#define NVCCW_VERSION "0.1.0"
