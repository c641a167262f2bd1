#pragma once

#include <map>
#include <string>

#include "import/toml/textures.h"

namespace tintype::native {

/// Adds a file's materials and media to the scene, and finds them by name.
class Materials {
public:
    Materials(Scene& scene, TextureReader textures) : scene_(scene), textures_(std::move(textures)) {}

    /// Each takes the table that holds every [material.NAME] or [medium.NAME].
    void define_materials(const Value& named);
    void define_media(const Value& named);

    /// Gives a name to a material that the scene has already.
    void name(MaterialId material, const std::string& name) { materials_[name] = material; }

    /// `value` is a name or an inline table, which is then called `owner`.
    MaterialId material(const Value& value, const std::string& owner);
    MediumId medium(const Value& value, const std::string& owner);

    MaterialId plain();      // for a shape that names none
    MaterialId invisible();  // for a shape that only holds a medium

private:
    Scene& scene_;
    TextureReader textures_;
    std::map<std::string, uint32_t> materials_, media_;
    MaterialId plain_ = none, invisible_ = none;
};

}  // namespace tintype::native
