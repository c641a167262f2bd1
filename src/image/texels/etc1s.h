#pragma once

#include <string_view>

#include "image/image.h"

namespace tintype {

/// The first image of a KTX2 file's `level`, in ETC1S blocks that BasisLZ has compressed. `global` is the file's
/// supercompression data, which describes so many `images`. A second slice becomes alpha. Throws Error.
ByteImage decode_etc1s(std::string_view global, size_t images, std::string_view level, glm::ivec2 size);

}  // namespace tintype
