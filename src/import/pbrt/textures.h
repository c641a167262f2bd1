#pragma once

#include <map>
#include <set>

#include "import/pbrt/context.h"
#include "import/pbrt/image_adjustment.h"
#include "import/pbrt/projections.h"

namespace tintype::pbrt {

/// Takes pbrt's UVs, whose v runs up an image, to ours.
inline constexpr glm::mat3x2 flip_v{1, 0, 0, -1, 0, 1};

/// Reads the parameters that may be textured, and adds each named texture to the scene when it is first used.
class Textures {
public:
    Textures(const Description& description, const Context& context)
        : description_(description), context_(context), images_(context.scene, context.warnings) {}

    Input scalar(const Entity& entity, std::string_view name, const Input& fallback);
    Input color(const Entity& entity, std::string_view name, const Input& fallback);

    /// A colour, times `scale`, that is held at or below 1.
    Input reflectance(const Entity& entity, std::string_view name, float fallback, float scale = 1);

    /// The image that a string parameter names, over the plain UVs; `none` if there is none.
    TextureId image_file(const Entity& entity, std::string_view name, Texels texels, Wrap wrap);

    /// Decodes the images. Call it once the materials and objects are in the scene.
    void finish();

private:
    enum class Values { scalar, color };

    Input read(const Entity& entity, std::string_view name, Values values, const Input& fallback);
    Input find(const Reference& reference, Values values);
    Input make(const Entity& texture, Values values);
    Input make_image(const Entity& texture, Values values);
    Input make_checkerboard(const Entity& texture, Values values);
    Input make_bilinear(const Entity& texture, Values values);
    Input make_stand_in(const Entity& texture, Values values);

    Input multiply(const Input& a, const Input& b, const Entity& entity);
    Input mix(const Input& a, const Input& b, const Input& amount);

    /// Adds an image or checker texture, whose `mapping.transform` follows the mapping that `entity` asks for.
    template <class Mapped>
    TextureId add_mapped(Mapped texture, const Entity& entity);

    const Description& description_;
    const Context& context_;
    ImageLoader images_;
    std::map<const Entity*, Input> made_;
    std::set<const Entity*> being_made_;
    std::set<ImageId> grey_images_;
    std::vector<ImageAdjustment> adjustments_;
    std::map<TextureId, TextureProjection> projections_;
    std::map<TextureProjection, size_t> distinct_projections_;  // numbered as they are met
};

}  // namespace tintype::pbrt
