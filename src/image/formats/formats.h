#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "core/atomic_file.h"
#include "core/error.h"
#include "image/image.h"
#include "image/read_image.h"
#include "image/write_image.h"

// The codecs behind read_image.h and write_image.h. They work in memory and throw Errors with no `where`, which the
// caller fills in.

namespace tintype {

ImageLayout measure_png(std::string_view bytes);
ImageLayout measure_jpeg(std::string_view bytes);
ImageLayout measure_webp(std::string_view bytes);
ImageLayout measure_exr(std::string_view bytes);
ImageLayout measure_pfm(std::string_view bytes);
ImageLayout measure_hdr(std::string_view bytes);
ImageLayout measure_tga(std::string_view bytes);
ImageLayout measure_bmp(std::string_view bytes);
ImageLayout measure_gif(std::string_view bytes);
ImageLayout measure_tiff(std::string_view bytes);
ImageLayout measure_avif(std::string_view bytes);
ImageLayout measure_ktx2(std::string_view bytes);
ImageLayout measure_dds(std::string_view bytes);

// Each expects bytes that its `measure_` has accepted.
Image decode_png(std::string_view bytes);
Image decode_jpeg(std::string_view bytes);
Image decode_webp(std::string_view bytes);
Image decode_exr(std::string_view bytes);
Image decode_pfm(std::string_view bytes);
Image decode_hdr(std::string_view bytes);
Image decode_tga(std::string_view bytes);
Image decode_bmp(std::string_view bytes);
Image decode_gif(std::string_view bytes);
Image decode_tiff(std::string_view bytes);
Image decode_avif(std::string_view bytes);
Image decode_ktx2(std::string_view bytes);
Image decode_dds(std::string_view bytes);

std::string encode_png(const ByteImage& picture);
std::string encode_png(const WordImage& picture);
std::string encode_jpeg(const ByteImage& picture);  // ignores alpha
std::string encode_pfm(const FloatImage& linear);
std::string encode_hdr(const FloatImage& linear);

/// Straight to the file, since an EXR with layers is large.
void encode_exr(const FloatImage& linear, const ExrExtras& extras, AtomicFile& file);

/// What a channel of that type holds for 1.
template <class Channel>
inline constexpr Channel full_scale = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;

/// For a file whose bottom row comes first.
void flip_rows(Image& image);

/// For a file whose colours have been multiplied by their alpha.
void divide_by_alpha(Image& image);

/// The Error for a file that breaks the rules of its format.
Error damaged_image(std::string_view format, std::string_view detail);

/// The size that a header declares, checked before anything is allocated for it. `most_pixels` is what the file could
/// hold at its format's best compression, where that is bounded.
glm::ivec2 checked_image_size(int64_t width, int64_t height, std::optional<uint64_t> most_pixels = std::nullopt);

}  // namespace tintype
