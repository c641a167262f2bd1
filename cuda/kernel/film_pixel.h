#pragma once

#include <cstdint>
#include <glm/vec4.hpp>

namespace tintype::kernel {

/// Even and odd samples are summed apart. The halves are independent, so their difference measures the noise.
struct FilmPixel {
    glm::dvec4 sum[2];  // premultiplied RGBA
    uint32_t count[2];  // leaves out samples that were not finite
};

}  // namespace tintype::kernel
