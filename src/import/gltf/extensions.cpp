#include "import/gltf/extensions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tintype::gltf {
namespace {

constexpr auto supported = std::to_array<std::string_view>({
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
});

/// These change nothing in a picture.
constexpr auto invisible = std::to_array<std::string_view>({
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
});

bool is_handled(std::string_view name) {
    return std::ranges::count(supported, name) + std::ranges::count(invisible, name) > 0;
}

/// Without such an extension the shapes are still right, and the core material stands in for their look.
bool affects_only_look(std::string_view name) {
    constexpr auto subjects = std::to_array<std::string_view>({"_materials_", "_texture_", "_lights_", "_techniques_"});
    return std::ranges::any_of(subjects, [&](std::string_view word) { return name.find(word) != name.npos; });
}

}  // namespace

void check_extensions(const Json& root, Warnings& warnings) {
    for (const Json& name : root["extensionsRequired"].items()) {
        if (is_handled(name.text()) || affects_only_look(name.text())) continue;
        name.fail(fmt::format("the file cannot be read without {}, which is not supported", name.text()),
                  "export it without that extension");
    }
    for (const std::string_view list : {"extensionsUsed", "extensionsRequired"}) {
        for (const Json& name : root[list].items()) {
            if (is_handled(name.text())) continue;
            warnings.add(name.problem(fmt::format("{} is not supported and is ignored", name.text())));
        }
    }
}

}  // namespace tintype::gltf
