#pragma once

#include <cstddef>

// What KHR_meshopt_compression adds to the EXT form, from its specification. The meshoptimizer of Debian 12 and
// Ubuntu 24.04 has neither. Both are called as that library's functions are.

namespace tintype::gltf {

/// Returns 0 unless the data is damaged. `stride` is a multiple of 4, up to 256.
int decode_attributes_v1(void* destination, size_t count, size_t stride, const unsigned char* source, size_t size);

/// From YCoCg to RGBA, in place. `stride` is 4 or 8.
void decode_color_filter(void* elements, size_t count, size_t stride);

}  // namespace tintype::gltf
