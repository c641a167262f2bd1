#pragma once

#include <IexBaseExc.h>
#include <ImathBox.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfPixelType.h>

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

#include "image/formats/formats.h"

// What every use of OpenEXR shares.

namespace tintype {

void set_up_exr_library();

/// The library allocates whatever a header claims: for attributes, for blocks of pixels and for its table of them. This
/// walks the headers of a stream of `length` bytes first, throws if one claims too much, rewinds, and returns the
/// first.
Imf::Header check_exr_header(Imf::IStream& stream, uint64_t length);

/// Throws if the file was cut short, before anything is allocated for its pixels.
void check_complete(Imf::InputFile& input);

glm::ivec2 checked_size(const Imath::Box2i& window);

inline Imf::PixelType type_of(const std::vector<float>& /*values*/) { return Imf::FLOAT; }
inline Imf::PixelType type_of(const std::vector<uint32_t>& /*values*/) { return Imf::UINT; }

/// Returns what `action` does, with the library's complaints as Errors.
auto reading_exr(const auto& action) {
    try {
        return action();
    } catch (const Iex::BaseExc& error) {
        throw damaged_image("EXR", error.what());
    }
}

}  // namespace tintype
