#pragma once

#include "film/accumulation.h"
#include "image/write_image.h"

// Friedman and Jones, "Cryptomatte Specification", version 1.2.

namespace tintype {

/// MurmurHash3's 32 bits, changed where they would not be an ordinary float.
uint32_t cryptomatte_id(std::string_view name);

/// Adds the channels and attributes of CryptoObject and CryptoMaterial. The film has that layer.
void add_cryptomattes(ExrExtras& extras, const Accumulation& accumulation);

}  // namespace tintype
