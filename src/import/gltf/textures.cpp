#include "import/gltf/textures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "import/gltf/limits.h"
#include "import/gltf/uri.h"

namespace tintype::gltf {
namespace {

// OpenGL's values.
constexpr uint64_t gl_nearest = 9728, gl_repeat = 10497, gl_clamp_to_edge = 33071, gl_mirrored_repeat = 33648;

Wrap read_wrap(const Json& mode, Warnings& warnings) {
    switch (mode.integer(gl_repeat)) {
        case gl_repeat: break;
        case gl_clamp_to_edge: return Wrap::clamp;
        case gl_mirrored_repeat: return Wrap::mirror;
        default: warnings.add(mode.problem(fmt::format("wrap mode {} is unknown, so it repeats", mode.integer())));
    }
    return Wrap::repeat;
}

/// Where a plain image stands beside a smaller one for GPUs and browsers, it is the better picture.
Json find_source(const Json& texture) {
    for (const Json& holder : {texture.extension("EXT_texture_webp"), texture, texture.extension("KHR_texture_basisu"),
                               texture.extension("EXT_texture_avif"), texture.extension("MSFT_texture_dds")}) {
        if (holder["source"]) return holder["source"];
    }
    return texture["source"];
}

/// Scales, then turns anticlockwise in an image whose v points down, then moves.
UvMapping read_mapping(const Json& info) {
    const Json transform = info.extension("KHR_texture_transform");
    const auto pair = [&](std::string_view key, double fallback) {
        return glm::clamp(transform[key].vector(glm::dvec2(fallback)), -max_magnitude, max_magnitude);
    };
    const glm::dvec2 scale = pair("scale", 1);
    const double angle = transform["rotation"].number(0), cosine = std::cos(angle), sine = std::sin(angle);
    return {.set = static_cast<uint32_t>(transform["texCoord"].integer(info["texCoord"].integer(0))),
            .transform = glm::dmat3x2(scale.x * glm::dvec2(cosine, -sine), scale.y * glm::dvec2(sine, cosine),
                                      pair("offset", 0))};
}

}  // namespace

std::optional<ImageTexture> TextureReader::read(const Json& info, Texels texels) {
    if (!info) return std::nullopt;
    const Json texture = document_["textures"].follow(info["index"]);
    const Json source = find_source(texture);
    if (!source) {
        warnings_.add(texture.problem("a texture has no image in a supported format and is left out",
                                      "export the textures as PNG, JPEG or WebP"));
        return std::nullopt;
    }

    ImageTexture result{.image = request_image(source, texels), .mapping = read_mapping(info)};
    if (result.image == none) return std::nullopt;
    if (texture["sampler"]) {
        const Json sampler = document_["samplers"].follow(texture["sampler"]);
        result.nearest = sampler["magFilter"].integer(0) == gl_nearest;
        result.wrap_u = read_wrap(sampler["wrapS"], warnings_);
        result.wrap_v = read_wrap(sampler["wrapT"], warnings_);
    }
    return result;
}

ImageId TextureReader::request_image(const Json& reference, Texels texels) {
    const Json image = document_["images"].follow(reference), uri = image["uri"];
    const auto [entry, is_new] =
        uri ? by_image_.try_emplace(reference.integer()) : by_view_.try_emplace(image["bufferView"].integer());
    if (!is_new) return entry->second;

    std::optional<std::string> bytes =
        uri ? embedded_bytes(uri) : std::string(document_.view_bytes(image["bufferView"]));
    entry->second =
        bytes ? loader_.request_bytes(std::move(*bytes), image.where())
              : loader_.request_file(document_.folder(), file_name(uri, document_.folder()), uri.where(), texels);
    return entry->second;
}

}  // namespace tintype::gltf
