#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/warnings.h"
#include "scene/material.h"

namespace tintype::obj {

/// A texture statement and its options.
struct MtlMap {
    std::string file, where;
    glm::vec2 scale{1}, offset{0};   // -s, -o
    float gain = 1;                  // -mm
    float bump_strength = 1;         // -bm
    bool clamp = false;              // -clamp
    std::optional<Channel> channel;  // -imfchan
    ImageId image = none;            // once it has been found
};

/// A statement such as Kd with its map_Kd. A single number fills all three components.
struct MtlValue {
    std::optional<glm::vec3> value;
    std::optional<MtlMap> map;

    bool given() const { return value || map; }
    glm::vec3 color_or(float fallback) const { return value.value_or(glm::vec3(fallback)); }
    float number_or(float fallback) const { return color_or(fallback).x; }
};

/// A material as it is written. No number is negative.
struct MtlMaterial {
    std::string name, where;
    fs::path folder;            // of its library
    bool from_blender = false;  // whose exporter gives Ns, Ks and Ka meanings of its own

    MtlValue illum, ambient, diffuse, specular, shininess, emission, ior, filter, dissolve, transparency, bump, normal;
    MtlValue roughness, metallic, sheen, clearcoat, clearcoat_roughness, anisotropy, anisotropy_turns;

    /// Those that a render uses.
    std::vector<MtlMap*> maps();
};

/// Those whose names `keep` accepts, or all if it is empty. Throws Error.
std::vector<MtlMaterial> read_mtl(const fs::path& file, Warnings& warnings,
                                  const std::function<bool(const std::string& name)>& keep = {});

}  // namespace tintype::obj
