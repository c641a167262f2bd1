#pragma once

#include <compare>
#include <map>

#include "import/mitsuba/textures.h"

namespace tintype::mitsuba {

/// What a shape says of its own appearance.
struct Appearance {
    const Plugin* bsdf = nullptr;
    const Plugin* emitter = nullptr;

    /// Mitsuba takes a normal map's y to be cross(normal, x), which on this shape runs against our bitangent.
    bool left_handed = false;

    auto operator<=>(const Appearance&) const = default;
};

/// Flattens BSDFs that wrap and blend each other into Materials.
class MaterialReader {
public:
    MaterialReader(Scene& scene, TextureReader& textures, Warnings& warnings)
        : scene_(scene), textures_(textures), warnings_(warnings) {}

    MaterialId read(Appearance appearance);

    bool has_normal_map(const Plugin* bsdf);

private:
    /// A BSDF, with what the wrappers around it ask of it.
    struct Wrapped {
        const Plugin* bsdf = nullptr;
        const Plugin* normal_map = nullptr;
        const Plugin* bump_map = nullptr;
        bool two_sided = false;
        bool left_handed = false;
        bool owns_opacity = false;  // nothing else shares the surface, so a mask can cut it out

        Wrapped around(const Plugin* inner) const;
        auto operator<=>(const Wrapped&) const = default;
    };

    Material convert(Wrapped wrapped);
    Material convert_two_sided(Wrapped wrapped);
    Material convert_mask(const Wrapped& wrapped);
    Material convert_blend(const Wrapped& wrapped);
    Material convert_lobes(const Wrapped& wrapped);
    Relief read_relief(const Wrapped& wrapped);

    /// Adds one of the two materials that a MaterialChoice picks from.
    MaterialId add_alternative(Wrapped wrapped);

    Scene& scene_;
    TextureReader& textures_;
    Warnings& warnings_;
    std::map<Appearance, MaterialId> materials_;
    std::map<Wrapped, MaterialId> alternatives_;
    std::map<const Plugin*, bool> normal_mapped_;
};

}  // namespace tintype::mitsuba
