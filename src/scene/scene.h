#pragma once

#include <chrono>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/correction.h"
#include "core/files.h"
#include "image/image.h"
#include "scene/camera.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/scene_image.h"
#include "scene/settings.h"

// The scene as plain data, in its file's own units and axes. Colours are linear with Rec. 709 primaries.
// Placements are doubles: the renderer moves a scene that lies far from the origin before it rounds to float.

namespace tintype {

using MeshId = uint32_t;
using MediumId = uint32_t;  // `none` is a vacuum

/// In place of a mesh: the exact sphere of radius 1 about the origin, with u = atan2(y, x) / 2 pi and v = acos(z) / pi.
inline constexpr MeshId unit_sphere = none - 1;

/// Homogeneous. Coefficients are per world unit.
struct Medium {
    std::string name;
    glm::vec3 absorption{0};
    glm::vec3 scattering{0};
    float anisotropy = 0;  // Henyey-Greenstein g; positive scatters forwards
};

/// The media that light changes between when it passes through a closed surface.
struct MediumBoundary {
    MediumId inside = none;
    std::optional<MediumId> outside;  // if unset, whichever medium surrounds the object
};

/// A shape placed in the world. Objects that share a mesh are instances of it. A mirroring transform keeps the front
/// on the same side of the shape: a mirrored ball still faces outwards.
struct Object {
    std::string name;
    MeshId mesh = none;
    MaterialId material = none;
    glm::dmat4 to_world{1};   // affine and invertible
    bool inside_out = false;  // swaps front and back, and negates the normals
    std::optional<MediumBoundary> media;
    bool visible = true;  // a hidden object keeps its index, but no ray meets it and it lights nothing
};

struct SpotCone {
    glm::dvec3 direction{0, -1, 0};
    float inner_angle = 0, outer_angle = 0.785398f;  // radians from the axis
    SpotFalloff falloff = SpotFalloff::cosine_squared;
    std::optional<glm::dmat3> warp;  // of a beam that is not round: the angles are those of `warp` times a direction

    /// Turns the beam, and its shape with it.
    void turn(const glm::dmat3& by) {
        direction = glm::normalize(by * direction);
        if (warp) warp = by * *warp * glm::inverse(by);
    }
};

struct PointLight {
    std::string name;
    glm::dvec3 position{0};
    glm::vec3 intensity{1};  // irradiance at distance 1
    std::optional<SpotCone> cone;
    std::optional<float> range;  // fades as 1 - (distance / range)^4
    std::string light_group;
};

struct SunLight {
    std::string name;
    glm::dvec3 to_sun{0, 1, 0};
    glm::vec3 irradiance{1};   // on a surface that faces it
    float angular_radius = 0;  // radians; 0 casts sharp shadows and cannot be seen
    std::string light_group;
};

/// Light from infinitely far away: `radiance`, times an image if there is one. The image is latitude-longitude with
/// +Y at the top and -Z in the middle (u = 0.5 + atan2(x, -z) / 2 pi), filtered bilinearly between texel centres.
struct Environment {
    glm::vec3 radiance{1};
    FloatImage image;
    glm::dmat3 to_world{1};  // orthogonal
    float strength = 1;      // multiplies it all; a Renderer follows this without reading the image again
    std::string light_group;
};

/// The values of a Mitsuba scene's parameters, by name.
using Defines = std::map<std::string, std::string>;

/// How to read a scene's file.
struct ImportOptions {
    std::optional<double> frame_time;  // seconds into the file's animation; unset leaves the rest pose
    std::string variant;               // the name of a material variant; empty takes the default materials
    Defines defines;
    std::string animation;               // the name or the index of the one clip to play; empty plays them together
    std::string default_material;        // the preset for surfaces that the file gives no material
    std::optional<double> crease_angle;  // degrees; faceted meshes are shaded smoothly across gentler edges
    std::optional<double> point_size;    // the width of points and lines that have none; unset suits their spacing
    bool is_complete = false;            // what is unset is off, even if a file of edits sets it for its base

    bool operator==(const ImportOptions&) const = default;
};

/// What is usual in files of the format that a scene came from.
struct Conventions {
    bool is_model = false;             // a thing to be shown, and not a whole picture
    bool emission_only_glows = false;  // emissive materials are rarely meant to light it
    bool is_faceted = false;           // curved surfaces come without their normals
    bool is_z_up = false;
};

struct AnimationClip {
    std::string name;
    double seconds = 0;
};

/// What loads a scene again as it was before any edit. Paths are absolute.
struct SceneOrigin {
    fs::path file;  // empty for the built-in scene; for a file of edits, its base
    ImportOptions import;
    std::optional<std::string> environment;  // what replaced the file's own, as `--env` names it
    std::optional<glm::dvec3> up_axis;       // see set_up_axis

    bool operator==(const SceneOrigin&) const = default;
};

/// What a load that has ended, well or badly, depended on.
struct LoadNotes {
    std::chrono::system_clock::time_point started;
    std::map<fs::path, std::string> files;  // each that it wanted, and why it had to do without, if it did
    std::set<Correction> corrections;
};

struct EditRecord;  // see scene/edit/apply_edits.h

struct Scene {
    std::vector<SceneImage> images;
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Medium> media;
    std::vector<Mesh> meshes;
    std::vector<Object> objects;

    std::vector<PointLight> point_lights;
    std::vector<SunLight> suns;
    std::optional<Environment> environment;
    bool environment_is_supplied = false;  // by Tintype or by `--env`, and not by the scene's file

    std::vector<Camera> cameras;
    std::optional<MediumId> camera_medium;    // if unset, the renderer finds what surrounds the camera
    SettingChoices hints;                     // what the file asks of a render, which the command line overrides
    std::optional<double> animation_seconds;  // when the last key falls, if anything is animated
    std::vector<AnimationClip> clips;         // these two are what ImportOptions can choose among
    std::vector<std::string> variants;

    Conventions conventions;
    std::vector<fs::path> sources;  // every file that was read, the scene's own first
    SceneOrigin origin;
    LoadNotes loading;
    std::shared_ptr<const EditRecord> edited;  // null unless edits have been applied
};

/// Appends to one of a Scene's arrays and returns the new index.
template <class Item>
uint32_t add(std::vector<Item>& items, std::type_identity_t<Item> item) {
    items.push_back(std::move(item));
    return static_cast<uint32_t>(items.size() - 1);
}

}  // namespace tintype
