#include "import/pbrt/retouch.h"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <map>
#include <tuple>
#include <vector>

#include "core/error.h"
#include "core/memory_limit.h"
#include "core/text.h"

namespace tintype::pbrt {
namespace {

constexpr uint64_t max_copied_bytes = uint64_t{1} << 35;

struct Copy {
    ImageTexture source;
    const Retouch* retouch = nullptr;

    auto key() const {
        const glm::vec3 scale = retouch->scale;
        return std::tuple(source.image, source.srgb, source.channel == Channel::alpha, retouch->gamma, scale.r, scale.g,
                          scale.b, retouch->invert, retouch->ceiling);
    }
    bool operator<(const Copy& other) const { return key() < other.key(); }
};

FloatImage make_copy(const Copy& copy, const Scene& scene) {
    const Retouch& retouch = *copy.retouch;
    FloatImage image = to_float(scene.images[copy.source.image], copy.source.srgb);
    for (glm::vec4& texel : image.pixels) {
        if (copy.source.channel == Channel::alpha) texel = glm::vec4(texel.a);
        const glm::vec3 decoded = glm::pow(glm::max(glm::vec3(texel), 0.0f), glm::vec3(retouch.gamma));
        glm::vec3 color = retouch.scale * glm::min(decoded, FLT_MAX);
        if (retouch.invert) color = glm::max(1.0f - color, 0.0f);
        color = glm::clamp(color, -FLT_MAX, retouch.ceiling);
        texel = {color, color.r};
    }
    return image;
}

}  // namespace

void apply_retouches(std::span<const Retouch> retouches, Scene& scene) {
    std::vector<glm::ivec2> sizes;  // of the scene's images, then of the copies
    sizes.reserve(scene.images.size() + retouches.size());
    for (const Image& image : scene.images) sizes.push_back(size_of(image));

    std::vector<Copy> copies;
    std::map<Copy, ImageId> places;
    uint64_t bytes = 0;
    for (const Retouch& retouch : retouches) {
        const Copy copy{std::get<ImageTexture>(scene.textures[retouch.source]), &retouch};
        const auto [entry, is_new] = places.try_emplace(copy, sizes.size());
        std::get<ImageTexture>(scene.textures[retouch.target]).image = entry->second;
        if (!is_new) continue;
        copies.push_back(copy);
        const glm::ivec2 size = sizes[copy.source.image];
        sizes.push_back(size);
        bytes += sizeof(glm::vec4) * size.x * size.y;
        if (bytes <= max_copied_bytes) continue;
        throw Error(
            {retouch.where,
             "scaled, inverted and gamma-decoded copies of images come to more than " + format_bytes(max_copied_bytes),
             "bake the changes into the images"});
    }
    if (!fits_in_memory(bytes)) {
        throw Error({copies.back().retouch->where,
                     "altered copies of images would take " + format_bytes(bytes) + ", and there is " +
                         format_bytes(memory_limit_bytes()) + " of memory",
                     "bake the changes into the images"});
    }
    for (const Copy& copy : copies) scene.images.emplace_back(make_copy(copy, scene));
}

}  // namespace tintype::pbrt
