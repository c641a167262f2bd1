// To choose where to break a line, toml++ casts the logarithm of a number to a size_t, though it may be negative.
#ifdef TINTYPE_SANITIZE
#pragma clang attribute push(__attribute__((no_sanitize("float-cast-overflow"))), apply_to = function)
#endif

#define TOML_IMPLEMENTATION
#include "import/toml/library.h"

#ifdef TINTYPE_SANITIZE
#pragma clang attribute pop
#endif
