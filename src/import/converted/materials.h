#pragma once

#include <map>

#include "import/converted/handover.h"
#include "import/gltf/values.h"
#include "import/image_loader.h"

namespace tintype::converted {

/// Adds materials to a scene, whose first source is the model.
class MaterialReader {
public:
    MaterialReader(const Handover& handover, Scene& scene, Warnings& warnings)
        : handover_(handover), scene_(scene), images_(scene, warnings) {}

    /// Returns what its tangents have to follow, if it needs any.
    std::optional<UvMapping> add_material(const Json& source);

    /// Decodes the textures.
    void finish();

private:
    Input read(const Json& source, float fallback, Texels texels = Texels::data, gltf::Range range = gltf::fraction);
    TextureId read_texture(const Json& source, Texels texels);
    ImageId request_image(const Json& reference, Texels texels);

    const Handover& handover_;
    Scene& scene_;
    ImageLoader images_;
    std::map<uint64_t, ImageId> embedded_;
    std::vector<TextureId> masks_;  // which are in their image's alpha if it has any
};

}  // namespace tintype::converted
