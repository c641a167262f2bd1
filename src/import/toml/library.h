#pragma once

// toml++, which library.cpp compiles. The distributions' build of it writes 0.1 as 0.10000000000000001.
#define TOML_FLOAT_CHARCONV 1
#define TOML_HEADER_ONLY 0
#include <toml++/toml.h>
