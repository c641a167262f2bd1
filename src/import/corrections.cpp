#include "import/corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "scene/geometry/solids.h"

namespace tintype {
namespace {

enum class Needs : uint8_t { nothing, light_without_size, bounce_limit, caustics };

struct Row {
    Correction correction;
    std::string_view name;   // as saved renders record it
    int revision;            // that made it
    std::string_view fault;  // follows "an earlier Tintype"
    Needs needs = Needs::nothing;
};

using enum Correction;

constexpr auto table = std::to_array<Row>({
    {pbrt_png_encoding, "pbrt-png-encoding", 1, "chose a pbrt texture's encoding by its file's extension"},
    {pbrt_mirrored_tangents, "pbrt-mirrored-tangents", 1,
     "inverted normal and bump maps where pbrt's tangents meet mirrored UVs"},
    {exr_primaries, "exr-primaries", 2, "ignored the primaries of an EXR texture or environment"},
    {obj_color_alpha, "obj-color-alpha", 2, "ignored the alpha of an OBJ's colour texture"},
    {obj_polypaint, "obj-polypaint", 2, "ignored an OBJ's ZBrush paint"},
    {pbrt_bright_reflectance, "pbrt-bright-reflectance", 2, "let a pbrt texture reflect more than 1"},
    {pbrt_grey_alpha, "pbrt-grey-alpha", 2, "read a grey pbrt texture's alpha in place of its grey"},
    {pbrt_sky_illuminance, "pbrt-sky-illuminance", 2, "gave a pbrt sky twice its illuminance"},
    {pbrt_light_through_panes, "pbrt-light-through-panes", 2, "stopped point and distant lights at pbrt's thin glass",
     Needs::light_without_size},
    {pbrt_medium_anisotropy, "pbrt-medium-anisotropy", 2, "held a pbrt medium's g within 0.99"},
    {mitsuba_close_faces, "mitsuba-close-faces", 2, "drew close faces of a Mitsuba mask as one"},
    {mitsuba_rough_plastic, "mitsuba-rough-plastic", 2, "drew Mitsuba's rough plastic slightly too dark"},
    {mitsuba_rotation_axis, "mitsuba-rotation-axis", 2,
     "distorted a Mitsuba rotation whose axis is not of unit length"},
    {mitsuba_stretched_spot, "mitsuba-stretched-spot", 2, "ignored the scale of a Mitsuba spot light"},
    {mitsuba_pane_depth, "mitsuba-pane-depth", 2, "counted thin glass as a bounce under Mitsuba's volpath",
     Needs::bounce_limit},
    {mitsuba_obj_materials, "mitsuba-obj-materials", 2, "ignored an OBJ's materials in a Mitsuba 0.6 scene"},
    {mitsuba_white_light, "mitsuba-white-light", 2, "tinted a Mitsuba 0.6 scene's white light pink"},
    {caustics, "point-light-caustics", 2, "found no caustics of point lights or of a sun without size",
     Needs::caustics},
    {touching_solids, "touching-solids", 2, "misdrew glass that touches or holds something else"},
    {unlit_shadows, "unlit-shadows", 2, "let unlit surfaces shut out light"},
    {inverted_glass, "inverted-glass", 2, "drew glass that faces inwards as a hole in glass"},
    {texture_formats, "texture-formats", 2, "left out KTX2, DDS, TIFF, GIF and AVIF textures"},
    {udim_tiles, "udim-tiles", 2, "left out textures in UDIM tiles"},
    {ply_atlases, "ply-atlases", 2, "covered a PLY scan with the first of its textures"},
    {points_and_lines, "points-and-lines", 2, "left out points, lines and curves"},
    {ply_color_range, "ply-color-range", 2, "misread PLY colours that run to 255 but are not bytes"},
});

/// Null for a correction that a later release has made.
const Row* row_named(std::string_view name) {
    const auto row = std::ranges::find(table, name, &Row::name);
    return row == table.end() ? nullptr : &*row;
}

bool has_light_without_size(const Scene& scene) {
    const auto is_sharp = [](const SunLight& sun) { return sun.angular_radius < 1e-4f; };
    return !scene.point_lights.empty() || std::ranges::any_of(scene.suns, is_sharp);
}

bool has_material(const Scene& scene, const auto& test) {
    return std::ranges::any_of(scene.objects, [&](const Object& object) {
        return object.visible && std::invoke(test, scene.materials[object.material]);
    });
}

bool is_polished(const Material& material) {
    return std::ranges::any_of(material.lobes, [](const Lobe& lobe) {
        const bool turns_light = lobe.model.kind == LobeKind::reflection || lobe.model.kind == LobeKind::refraction;
        return turns_light && lobe.roughness.is_zero();
    });
}

}  // namespace

Drawing drawing_of(const Scene& scene) {
    std::set<Correction> met = scene.loading.corrections;
    if (has_light_without_size(scene) && has_material(scene, is_polished)) met.insert(caustics);
    if (may_have_touching_solids(scene)) met.insert(touching_solids);
    if (has_material(scene, &Material::unlit) && has_material(scene, std::not_fn(&Material::unlit)))
        met.insert(unlit_shadows);

    Drawing drawing;
    for (const Row& row : table) {
        if (!met.contains(row.correction)) continue;
        if (row.needs != Needs::light_without_size || has_light_without_size(scene))
            drawing.corrections.emplace(row.name);
    }
    return drawing;
}

std::vector<std::string> corrections_since(int revision, const Drawing& drawing, const RenderSettings& settings) {
    std::vector<std::string> names;
    for (const std::string& name : drawing.corrections) {
        const Row* row = row_named(name);
        if (row != nullptr && row->needs == Needs::bounce_limit && !settings.max_bounces) continue;
        if (row != nullptr && row->needs == Needs::caustics && settings.caustics == CausticsMode::off) continue;
        if ((row != nullptr ? row->revision : drawing.revision) > revision) names.push_back(name);
    }
    return names;
}

std::vector<std::string> drawing_differences(const Drawing& a, const Drawing& b, const RenderSettings& settings) {
    const Drawing& later = a.revision > b.revision ? a : b;
    std::vector<std::string> phrases;
    for (const std::string& name : corrections_since(std::min(a.revision, b.revision), later, settings)) {
        const Row* row = row_named(name);
        phrases.push_back(row != nullptr ? fmt::format("an earlier Tintype {}", row->fault)
                                         : fmt::format("a later Tintype draws this scene differently ({:.60})", name));
    }
    return phrases;
}

}  // namespace tintype
