#include "import/pbrt/reflectances.h"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace tintype::pbrt {
namespace {

glm::vec3 brightest_in(const Image& image) {
    const auto* floats = std::get_if<FloatImage>(&image);
    if (floats == nullptr) return glm::vec3(1);
    glm::vec3 brightest(0);
    for (const glm::vec4& texel : floats->pixels) brightest = glm::max(brightest, glm::vec3(texel));
    return brightest;
}

/// The most that each of a scene's textures can give.
class Ceilings {
public:
    explicit Ceilings(const Scene& scene) {
        for (const Image& image : scene.images) of_images_.push_back(brightest_in(image));
        for (const Texture& texture : scene.textures) of_textures_.push_back(of(texture));
    }

    glm::vec3 of(const Input& input) const {
        return glm::abs(input.factor) * (input.texture == none ? glm::vec3(1) : of_textures_[input.texture]);
    }

private:
    glm::vec3 of(const Texture& texture) const {
        if (const auto* image = std::get_if<ImageTexture>(&texture)) return of_images_[image->image];
        if (const auto* product = std::get_if<ProductTexture>(&texture)) return of(product->a) * of(product->b);
        if (const auto* mix = std::get_if<MixTexture>(&texture)) return glm::max(of(mix->a), of(mix->b));
        return glm::vec3(1);
    }

    std::vector<glm::vec3> of_images_, of_textures_;
};

}  // namespace

bool clamp_reflectances(Scene& scene) {
    constexpr glm::vec3 white_with_rounding(1.001f);
    const Ceilings ceilings(scene);
    const size_t count = scene.textures.size();
    const auto clamp = [&](Input& input) {
        if (input.texture == none || glm::all(glm::lessThanEqual(ceilings.of(input), white_with_rounding))) return;
        input = {1, add(scene.textures, ProductTexture{.a = input, .b = 1, .clamped = true})};
    };
    for (Material& material : scene.materials) {
        for (Lobe& lobe : material.lobes) {
            clamp(lobe.color);
            clamp(lobe.f0);
        }
    }
    return scene.textures.size() > count;
}

}  // namespace tintype::pbrt
