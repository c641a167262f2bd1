#include "import/pbrt/image_adjustment.h"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <map>
#include <tuple>
#include <vector>

#include "core/error.h"
#include "core/platform/memory.h"
#include "core/text.h"

namespace tintype::pbrt {
namespace {

constexpr uint64_t max_copied_bytes = uint64_t{1} << 35;

struct Copy {
    ImageTexture source;
    const ImageAdjustment* adjustment = nullptr;

    auto key() const {
        const glm::vec3 scale = adjustment->scale;
        return std::tuple(source.image, source.srgb, source.channel == Channel::alpha, adjustment->gamma, scale.r,
                          scale.g, scale.b, adjustment->invert, adjustment->ceiling);
    }
    bool operator<(const Copy& other) const { return key() < other.key(); }
};

FloatImage make_copy(const Copy& copy, const Scene& scene) {
    const ImageAdjustment& adjustment = *copy.adjustment;
    FloatImage image = to_float(scene.images[copy.source.image], copy.source.srgb);
    for (glm::vec4& texel : image.pixels) {
        if (copy.source.channel == Channel::alpha) texel = glm::vec4(texel.a);
        const glm::vec3 decoded = glm::pow(glm::max(glm::vec3(texel), 0.0f), glm::vec3(adjustment.gamma));
        glm::vec3 color = adjustment.scale * glm::min(decoded, FLT_MAX);
        if (adjustment.invert) color = glm::max(1.0f - color, 0.0f);
        color = glm::clamp(color, -FLT_MAX, adjustment.ceiling);
        texel = {color, color.r};
    }
    return image;
}

}  // namespace

void apply_adjustments(std::span<const ImageAdjustment> adjustments, Scene& scene) {
    std::vector<glm::ivec2> sizes;  // of the scene's images, then of the copies
    sizes.reserve(scene.images.size() + adjustments.size());
    for (const Image& image : scene.images) sizes.push_back(size_of(image));

    std::vector<Copy> copies;
    std::map<Copy, ImageId> places;
    uint64_t bytes = 0;
    for (const ImageAdjustment& adjustment : adjustments) {
        const Copy copy{std::get<ImageTexture>(scene.textures[adjustment.source]), &adjustment};
        const auto [entry, is_new] = places.try_emplace(copy, sizes.size());
        std::get<ImageTexture>(scene.textures[adjustment.target]).image = entry->second;
        if (!is_new) continue;
        copies.push_back(copy);
        const glm::ivec2 size = sizes[copy.source.image];
        sizes.push_back(size);
        bytes += sizeof(glm::vec4) * size.x * size.y;
        if (bytes <= max_copied_bytes) continue;
        throw Error(
            {adjustment.where,
             "scaled, inverted and gamma-decoded copies of images come to more than " + format_bytes(max_copied_bytes),
             "bake the changes into the images"});
    }
    if (!fits_in_memory(bytes)) {
        throw Error({copies.back().adjustment->where,
                     "altered copies of images would take " + format_bytes(bytes) + ", and there is " +
                         format_bytes(memory_limit_bytes()) + " of memory",
                     "bake the changes into the images"});
    }
    for (const Copy& copy : copies) scene.images.emplace_back(make_copy(copy, scene));
}

}  // namespace tintype::pbrt
