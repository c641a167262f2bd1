#pragma once

#include <ImathBox.h>
#include <ImfIO.h>
#include <ImfPixelType.h>

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

// What every use of OpenEXR shares.

namespace tintype {

void set_up_exr_library();

/// The library allocates whatever size an attribute claims. This walks the headers of a stream of `length` bytes first,
/// throws if one claims too much, and rewinds.
void check_exr_header(Imf::IStream& stream, uint64_t length);

glm::ivec2 checked_size(const Imath::Box2i& window);

inline Imf::PixelType type_of(const std::vector<float>& /*values*/) { return Imf::FLOAT; }
inline Imf::PixelType type_of(const std::vector<uint32_t>& /*values*/) { return Imf::UINT; }

}  // namespace tintype
