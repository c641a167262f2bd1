#include "import/converted/materials.h"

#include <algorithm>
#include <glm/common.hpp>

#include "image/formats/formats.h"
#include "scene/standard_materials.h"

namespace tintype::converted {
namespace {

/// `names` are in the order of the enumeration, and the first is the default.
template <class Enum>
Enum read_choice(const Json& source, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, source.text(*names.begin()));
    return static_cast<Enum>(found != names.end() ? found - names.begin() : 0);
}

/// The file's transform is between coordinates whose v runs upwards.
UvMapping read_mapping(const Json& source) {
    UvMapping mapping{.set = static_cast<uint32_t>(std::min<uint64_t>(source["uv"].integer(0), max_uv_sets - 1))};
    if (!source["transform"]) return mapping;
    const std::vector<double> m = source["transform"].numbers(6);
    const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    mapping.transform = glm::dmat3x2(flip * glm::dmat3(m[0], m[1], 0, m[2], m[3], 0, m[4], m[5], 1) * flip);
    return mapping;
}

template <class Component>
bool has_alpha(const Raster<glm::vec<4, Component>>& image) {
    return std::ranges::any_of(image.pixels, [](const auto& texel) { return texel.a < full_scale<Component>; });
}

}  // namespace

ImageId MaterialReader::request_image(const Json& reference, Texels texels) {
    const Json image = handover_["images"].follow(reference);
    const fs::path model = scene_.sources.front();
    const std::string_view name = image["name"].text("");
    if (!image["bytes"] && image["tiles"].size() == 0)
        return images_.request_file(folder_holding(model, name), name, model.string(), texels);
    const auto [entry, is_new] = embedded_.try_emplace(reference.integer());
    if (!is_new) return entry->second;
    if (image["bytes"])
        return entry->second = images_.request_bytes(std::string(handover_.bytes(image["bytes"])), std::string(name));
    std::vector<Tile> tiles;
    for (const Json& tile : image["tiles"].items())
        tiles.push_back({square_of_tile(tile["number"].integer()), name, std::string(handover_.bytes(tile["bytes"]))});
    return entry->second = images_.request_tiles(std::move(tiles), std::string(name), texels);
}

TextureId MaterialReader::read_texture(const Json& source, Texels texels) {
    if (!source["image"]) return none;
    const std::initializer_list<std::string_view> wraps{"repeat", "mirror", "clamp", "black"};
    const ImageTexture texture{
        .image = request_image(source["image"], texels),
        .mapping = read_mapping(source),
        .channel = read_choice<Channel>(source["channel"], {"rgb", "r", "g", "b", "a", "luminance"}),
        .srgb = source["srgb"].boolean(texels != Texels::data),
        .wrap_u = read_choice<Wrap>(source["wrap_u"], wraps),
        .wrap_v = read_choice<Wrap>(source["wrap_v"], wraps)};
    if (texture.image == none) return none;
    if (source["prefers_alpha"].boolean(false)) masks_.push_back(scene_.textures.size());
    return add(scene_.textures, texture);
}

void MaterialReader::finish() {
    images_.finish();
    for (const TextureId mask : masks_) {
        auto& texture = std::get<ImageTexture>(scene_.textures[mask]);
        if (std::visit([](const auto& raster) { return has_alpha(raster); }, *scene_.images[texture.image]))
            texture.channel = Channel::alpha;
    }
}

Input MaterialReader::read(const Json& source, float fallback, Texels texels, gltf::Range range) {
    const auto within_range = [&](glm::dvec3 value) {
        return glm::vec3(glm::clamp(value, range.lowest, range.highest));
    };
    const glm::dvec3 value = source["value"].vector(glm::dvec3(fallback)), bias = source["bias"].vector(glm::dvec3(0));
    const TextureId texture = source["vertex_colors"].boolean(false) ? add(scene_.textures, VertexColorTexture{})
                                                                     : read_texture(source, texels);
    if (texture == none) return within_range(source["fallback"].vector(value));
    if (bias == glm::dvec3(0)) return {within_range(value), texture};
    return {1, add(scene_.textures, MixTexture{within_range(bias), within_range(bias + value), {1, texture}})};
}

std::optional<UvMapping> MaterialReader::add_material(const Json& source) {
    Material material{.name = std::string(source["name"].text("")),
                      .emission = read(source["emission"], 0, Texels::light, gltf::non_negative),
                      .opacity = read(source["opacity"], 1),
                      .is_placeholder = source["placeholder"].boolean(false)};
    if (const double cutoff = source["opacity_cutoff"].number(0); cutoff > 0)
        material.opacity_cutoff = std::min(cutoff, 1.0);

    const MetallicRoughness surface{.base_color = read(source["color"], 0.7f, Texels::reflectance),
                                    .metallic = read(source["metallic"], 0),
                                    .roughness = read(source["roughness"], 0.5f),
                                    .ior = static_cast<float>(std::clamp(source["ior"].number(1.5), 1.0, 1000.0)),
                                    .specular = read(source["specular"], 1),
                                    .specular_color = read(source["specular_color"], 1, Texels::reflectance),
                                    .transmission = read(source["transmission"], 0),
                                    .clearcoat = read(source["clearcoat"], 0),
                                    .clearcoat_roughness = read(source["clearcoat_roughness"], 0)};
    if (source["lamp"].boolean(false)) {
        material.sides = Sides::culled;
    } else {
        material.lobes = metallic_roughness_lobes(surface);
    }
    for (Lobe& lobe : material.lobes) {
        if (lobe.model.kind != LobeKind::thin_transmission || !source["clear"].boolean(false)) continue;
        lobe.color = 1;
        lobe.roughness = 0;
    }

    std::optional<UvMapping> tangent_mapping;
    material.relief.normal_map = read_texture(source["normal"], Texels::data);
    if (material.relief.normal_map != none) {
        material.relief.normal_scale = glm::clamp(source["normal"]["value"].vector(glm::dvec3(1)), -100.0, 100.0);
        tangent_mapping = read_mapping(source["normal"]);
    }
    scene_.materials.push_back(std::move(material));
    return tangent_mapping;
}

}  // namespace tintype::converted
