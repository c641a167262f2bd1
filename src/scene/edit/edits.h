#pragma once

#include <chrono>
#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

// Changes to a scene as plain data. Each is relative to the scene as its file has it and refers to its part by name, so
// the same edits can be saved, undone, and applied again after the file has changed. Angles are degrees.

namespace tintype {

/// Tells apart objects, materials or lights, though their names may be empty or the same.
struct PartName {
    std::string name;     // valid UTF-8
    uint32_t number = 1;  // among those of that name, in the scene's order

    auto operator<=>(const PartName&) const = default;
};

/// Scales along the object's own axes and turns about the world's x, y and z, both about its middle, then moves.
struct ObjectEdit {
    bool visible = true;
    glm::dvec3 move{0}, rotation{0}, scale{1};

    bool operator==(const ObjectEdit&) const = default;
};

/// An image that is ready to take the place of a texture.
struct LoadedTexture {
    fs::path file;  // absolute
    SceneImage image;
};

/// What is unset stays as it is. A value multiplies the texture that its parameter has. Each but the first two and the
/// last has a row in material_parameters.cpp.
struct MaterialEdit {
    std::string preset;        // replaces the lobes, before the rest is applied
    std::optional<bool> thin;  // transmits as a sheet, without bending
    std::optional<glm::vec3> color;
    std::optional<float> metallic, roughness, specular, clearcoat, transmission, ior;
    std::optional<glm::vec3> emission;
    std::optional<float> emission_strength, opacity;

    std::optional<glm::vec3> specular_color, sheen, diffuse_transmission_color;
    std::optional<float> clearcoat_roughness, sheen_roughness, dispersion, diffuse_transmission;
    std::optional<float> anisotropy, anisotropy_rotation, iridescence, iridescence_thickness, iridescence_ior;
    std::optional<float> normal_strength, clearcoat_normal_strength, bump_height;

    std::map<std::string, std::shared_ptr<const LoadedTexture>, std::less<>> textures;  // by key; null removes one

    bool operator==(const MaterialEdit&) const = default;
};

/// What is unset stays as it is, and what the light's kind lacks is ignored.
struct LightEdit {
    bool visible = true;
    std::optional<glm::vec3> color;
    std::optional<float> strength;
    std::optional<glm::dvec3> position;
    std::optional<float> azimuth, elevation;  // of the sun, or of where a spot points; see direction_at
    std::optional<float> angle, softness;     // a spot's full width, and the share of it that fades
    std::optional<float> size;                // the sun's diameter

    bool operator==(const LightEdit&) const = default;
};

/// An environment that is ready to take the place of a scene's.
struct LoadedEnvironment {
    std::string choice;  // as `--env` names it
    fs::path file;       // if it is one
    std::optional<Environment> environment;
    std::optional<SunLight> sun;
    std::chrono::system_clock::time_point read_at;  // just before its file was
    std::string digest;                             // of the file as it was read
};

struct EnvironmentEdit {
    std::shared_ptr<const LoadedEnvironment> replacement;
    double rotation = 0;  // about its own vertical, anticlockwise from above
    float strength = 1;
    std::optional<glm::dvec3> up;  // tilts it, so that its top lies this way

    bool operator==(const EnvironmentEdit&) const = default;
};

/// Turns the whole subject, with any lights inside it, after its parts have been edited.
struct Spin {
    double angle = 0;  // anticlockwise, as seen from where the axis points
    glm::dvec3 pivot{0}, axis{0, 1, 0};

    bool operator==(const Spin&) const = default;
};

struct SceneEdits {
    std::map<PartName, ObjectEdit> objects;
    std::map<PartName, MaterialEdit> materials;
    std::map<PartName, LightEdit> lights;
    EnvironmentEdit environment;
    Spin spin;

    /// The tables of shapes, lights and models that are added, as TOML with absolute paths. They are placed while the
    /// scene is loaded, and are then parts like any other: see import/additions.h.
    std::string additions;

    /// How many parts are edited.
    size_t count() const {
        return objects.size() + materials.size() + lights.size() + (environment == EnvironmentEdit{} ? 0 : 1) +
               (spin.angle == 0 ? 0 : 1) + (additions.empty() ? 0 : 1);
    }
    bool operator==(const SceneEdits&) const = default;
};

/// The edit of a part; one that changes nothing if there is none.
template <class Edit>
Edit edit_of(const std::map<PartName, Edit>& edits, const PartName& part) {
    const auto found = edits.find(part);
    return found == edits.end() ? Edit{} : found->second;
}

/// Keeps no entry for an edit that changes nothing, so that equal scenes have equal edits.
template <class Edit>
void set_edit(std::map<PartName, Edit>& edits, const PartName& part, const Edit& edit) {
    if (edit == Edit{}) {
        edits.erase(part);
    } else {
        edits.insert_or_assign(part, edit);
    }
}

/// Those of its environment and its textures.
std::vector<fs::path> files_of(const SceneEdits& edits);

/// `onto`, in which each part whose edit differs between `before` and `after` has that of `after`.
SceneEdits carry_over(const SceneEdits& before, const SceneEdits& after, SceneEdits onto);

/// Where two states of one scene differ: all that a Renderer needs to look at again.
struct SceneChanges {
    std::vector<uint32_t> objects;    // placed elsewhere, shown, hidden or given another material
    std::vector<uint32_t> materials;  // in anything but `boundary_only`
    bool lights = false;              // point lights, suns, or the environment's rotation or strength
    bool environment = false;         // its image or radiance, or whether there is one
    bool structure = false;           // anything else, such as meshes, images, or how many objects there are
};

}  // namespace tintype
