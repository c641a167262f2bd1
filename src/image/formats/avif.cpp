// libheif brings several video codecs with it, so it is loaded only when an AVIF image is met.

#include <libheif/heif.h>

#include <memory>

#include "core/platform/process.h"
#include "image/formats/formats.h"
#include "image/texels/coding.h"

namespace tintype {
namespace {

void* find_in_libheif(const char* name) {
    try {
        static void* const library = load_library("libheif.so.1");
        if (void* function = find_function(library, name)) return function;
        throw Error({"", name, ""});
    } catch (const Error&) {
        throw Error({"", "AVIF images need libheif, which is not installed", "run `sudo apt install libheif1`"});
    }
}

#define HEIF(name) reinterpret_cast<decltype(&heif_##name)>(find_in_libheif("heif_" #name))

void check(const heif_error& result) {
    if (result.code != heif_error_Ok) throw damaged_image("AVIF", result.message);
}

class AvifFile {
public:
    explicit AvifFile(std::string_view bytes) {
        check(HEIF(context_read_from_memory_without_copy)(context_.get(), bytes.data(), bytes.size(), nullptr));
        heif_image_handle* primary = nullptr;
        check(HEIF(context_get_primary_image_handle)(context_.get(), &primary));
        handle_.reset(primary);
    }

    glm::ivec2 size() const {
        return checked_image_size(HEIF(image_handle_get_width)(handle_.get()),
                                  HEIF(image_handle_get_height)(handle_.get()));
    }

    TexelCoding coding() const {
        const bool is_deep = HEIF(image_handle_get_luma_bits_per_pixel)(handle_.get()) > 8;
        const bool has_alpha = HEIF(image_handle_has_alpha_channel)(handle_.get()) != 0;
        return plain_texels(has_alpha ? "rgba" : "rgb", is_deep ? SampleType::word : SampleType::byte);
    }

    Image decode() const {
        const TexelCoding texels = coding();
        const bool is_deep = texels.type == SampleType::word;
        const heif_chroma layout = texels.samples == "rgb"
                                       ? (is_deep ? heif_chroma_interleaved_RRGGBB_LE : heif_chroma_interleaved_RGB)
                                       : (is_deep ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA);
        heif_image* decoded = nullptr;
        check(HEIF(decode_image)(handle_.get(), &decoded, heif_colorspace_RGB, layout, nullptr));
        const std::unique_ptr<heif_image, void (*)(const heif_image*)> owner(decoded, HEIF(image_release));

        constexpr heif_channel all = heif_channel_interleaved;
        const glm::ivec2 extent(HEIF(image_get_width)(decoded, all), HEIF(image_get_height)(decoded, all));
        int stride = 0;
        const auto* rows = reinterpret_cast<const char*>(HEIF(image_get_plane_readonly)(decoded, all, &stride));
        if (rows == nullptr || extent != size()) throw damaged_image("AVIF", "its pixels do not match its size");
        Image image = texels.blank(extent);
        for (int y = 0; y < extent.y; ++y)
            texels.unpack({rows + int64_t{y} * stride, texels.stored_bytes({extent.x, 1})}, image, {0, y});

        if (is_deep) {
            const uint32_t white = (1U << HEIF(image_get_bits_per_pixel_range)(decoded, all)) - 1;
            for (glm::u16vec4& texel : std::get<WordImage>(image).pixels) {
                for (int i = 0; i < std::ssize(texels.samples); ++i) texel[i] = (texel[i] * 65535U + white / 2) / white;
            }
        }
        if (HEIF(image_handle_is_premultiplied_alpha)(handle_.get()) != 0) divide_by_alpha(image);
        return image;
    }

private:
    std::unique_ptr<heif_context, void (*)(heif_context*)> context_{HEIF(context_alloc)(), HEIF(context_free)};
    std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)> handle_{nullptr, HEIF(image_handle_release)};
};

}  // namespace

ImageLayout measure_avif(std::string_view bytes) {
    const AvifFile file(bytes);
    return {file.size(), file.coding().decoded_pixel_bytes()};
}

Image decode_avif(std::string_view bytes) { return AvifFile(bytes).decode(); }

}  // namespace tintype
