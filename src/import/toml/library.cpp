#define TOML_IMPLEMENTATION
#include "import/toml/library.h"
