#include "import/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "core/text.h"
#include "import/gltf/values.h"
#include "scene/standard_materials.h"

namespace tintype::gltf {
namespace {

/// What glTF means by an index of 0: a surface whose head-on reflectance is its specular colour.
constexpr float infinite_ior = 1e4f;

enum class Encoding { linear, srgb };

bool is_one(const Input& input) { return input.factor == glm::vec3(1) && input.texture == none; }

/// Translates one material.
class MaterialBuilder {
public:
    MaterialBuilder(Json source, bool vertex_colors, TextureReader& textures, Scene& scene, Warnings& warnings)
        : source_(std::move(source)),
          vertex_colors_(vertex_colors),
          textures_(textures),
          scene_(scene),
          warnings_(warnings),
          values_(warnings) {}

    Appearance build() {
        const bool double_sided = source_["doubleSided"].boolean(false);
        Material material{.name = std::string(source_["name"].text("")),
                          .emits_both_sides = double_sided,
                          .is_placeholder = !source_ && !vertex_colors_};
        MetallicRoughness surface;
        read_base_color(surface, material);
        if (extension("unlit")) {
            material.emission = surface.base_color;
            material.unlit = true;
        } else {
            material.emission = read_emission();
            material.relief = read_relief(source_["normalTexture"]);
            read_reflection(surface);
            read_anisotropy(surface);
            read_layers(surface);
            read_transmission(surface);
            material.lobes = metallic_roughness_lobes(surface);
        }

        const bool transmits = !surface.transmission.is_zero() || !surface.diffuse_transmission.is_zero();
        material.sides = double_sided || transmits ? Sides::both : Sides::culled;
        std::optional<MediumBoundary> media;
        if (surface.solid && transmits) media = {.inside = read_medium(material.name)};
        return {add(scene_.materials, std::move(material)), media, needs_};
    }

private:
    Json extension(const std::string& name) const { return source_.extension("KHR_materials_" + name); }

    uint32_t uv_set_for(uint32_t texcoord) {
        std::vector<uint32_t>& sets = needs_.texcoords;
        if (const auto known = std::ranges::find(sets, texcoord); known != sets.end()) return known - sets.begin();
        if (sets.size() < max_uv_sets) return add(sets, texcoord);
        warnings_.add(source_.problem(
            fmt::format("a material can use {} UV sets; its first stands in for the others", max_uv_sets)));
        return 0;
    }

    TextureId texture(const Json& info, Channel channel, Encoding encoding = Encoding::linear) {
        std::optional<ImageTexture> image =
            textures_.read(info, encoding == Encoding::srgb ? Texels::reflectance : Texels::data);
        if (!image) return none;
        needs_.textured = true;
        image->mapping.set = uv_set_for(image->mapping.set);
        image->channel = channel;
        image->srgb = encoding == Encoding::srgb;
        return add(scene_.textures, *image);
    }

    /// A texture in tangent space. The first decides which way generated tangents run.
    TextureId direction_texture(const Json& info) {
        const TextureId id = texture(info, Channel::rgb);
        if (id != none && !needs_.tangent_mapping) {
            needs_.tangent_mapping = std::get<ImageTexture>(scene_.textures[id]).mapping;
        }
        return id;
    }

    Input scalar(float factor, const Json& info, Channel channel) {
        return {factor, factor != 0 ? texture(info, channel) : none};
    }

    Input color(glm::vec3 factor, const Json& info) {
        return {factor, factor != glm::vec3(0) ? texture(info, Channel::rgb, Encoding::srgb) : none};
    }

    /// Most parameters are a pair of members, NAMEFactor and NAMETexture.
    Input scalar(const Json& owner, const std::string& name, double fallback, Channel channel) {
        return scalar(values_.number(owner[name + "Factor"], fallback), owner[name + "Texture"], channel);
    }

    Input color(const Json& owner, const std::string& name, double fallback, Range range = fraction) {
        return color(values_.color(owner[name + "Factor"], fallback, range), owner[name + "Texture"]);
    }

    Input mix(float a, float b, const Input& amount) {
        if (amount.texture == none) return glm::mix(a, b, amount.factor.x);
        return {1.0f, add(scene_.textures, MixTexture{a, b, amount})};
    }

    Input with_vertex_colors(const Input& input, Channel channel) {
        if (!vertex_colors_) return input;
        const TextureId colors = add(scene_.textures, VertexColorTexture{channel});
        if (input.texture == none) return {input.factor, colors};
        return {input.factor, add(scene_.textures, ProductTexture{{1.0f, input.texture}, {1.0f, colors}})};
    }

    void read_base_color(MetallicRoughness& surface, Material& material) {
        const Json glossy = extension("pbrSpecularGlossiness");
        const Json owner = glossy ? glossy : source_["pbrMetallicRoughness"];
        const std::string name = glossy ? "diffuse" : "baseColor";
        const glm::vec3 factor = values_.color(owner[name + "Factor"], 1, fraction, /*has_alpha=*/true);
        surface.base_color = with_vertex_colors(color(factor, owner[name + "Texture"]), Channel::rgb);

        const Json mode = source_["alphaMode"];
        if (mode.text("OPAQUE") == "OPAQUE") return;
        if (mode.text() == "MASK") {
            material.opacity_cutoff = values_.number(source_["alphaCutoff"], 0.5, non_negative);
        } else if (mode.text() != "BLEND") {
            mode.fail(fmt::format("there is no alpha mode \"{}\"", mode.text()), "use OPAQUE, MASK or BLEND");
        }
        const float alpha = values_.number(owner[name + "Factor"].at(3), 1);
        material.opacity = with_vertex_colors(scalar(alpha, owner[name + "Texture"], Channel::alpha), Channel::alpha);
    }

    Input read_emission() {
        Input emission = color(source_, "emissive", 0, non_negative);
        // Most of an emissive texture is black, so darkness is the better guess at one that is missing.
        if (source_["emissiveTexture"] && emission.texture == none) return 0;
        emission.factor *= values_.number(extension("emissive_strength")["emissiveStrength"], 1, non_negative);
        return emission;
    }

    Relief read_relief(const Json& info) {
        return {.normal_map = direction_texture(info),
                .normal_scale = glm::vec2(values_.number(info["scale"], 1, any_sign))};
    }

    void read_reflection(MetallicRoughness& surface) {
        if (const Json glossy = extension("pbrSpecularGlossiness")) {
            const Json map = glossy["specularGlossinessTexture"];
            surface.ior = infinite_ior;
            surface.specular_color = color(values_.color(glossy["specularFactor"], 1), map);
            surface.roughness = mix(1, 0, scalar(values_.number(glossy["glossinessFactor"], 1), map, Channel::alpha));
            return;
        }
        const Json pbr = source_["pbrMetallicRoughness"], map = pbr["metallicRoughnessTexture"];
        surface.metallic = scalar(values_.number(pbr["metallicFactor"], 1), map, Channel::blue);
        surface.roughness = scalar(values_.number(pbr["roughnessFactor"], 1), map, Channel::green);

        const Json ior = extension("ior")["ior"];
        surface.ior = ior.number(1.5) == 0 ? infinite_ior : values_.number(ior, 1.5, {1, infinite_ior});
        surface.specular = scalar(extension("specular"), "specular", 1, Channel::alpha);
        surface.specular_color = color(extension("specular"), "specularColor", 1, non_negative);
    }

    void read_anisotropy(MetallicRoughness& surface) {
        const Json anisotropy = extension("anisotropy"), map = anisotropy["anisotropyTexture"];
        surface.anisotropy = scalar(values_.number(anisotropy["anisotropyStrength"], 0), map, Channel::blue);
        if (surface.anisotropy.is_zero()) return;
        surface.tangent_map = direction_texture(map);
        surface.tangent_rotation = values_.number(anisotropy["anisotropyRotation"], 0, any_sign);
        if (!needs_.tangent_mapping) needs_.tangent_mapping = {.set = uv_set_for(0)};
    }

    void read_layers(MetallicRoughness& surface) {
        if (const Json coat = extension("clearcoat")) {
            surface.clearcoat = scalar(coat, "clearcoat", 0, Channel::red);
            surface.clearcoat_roughness = scalar(coat, "clearcoatRoughness", 0, Channel::green);
            surface.clearcoat_relief = read_relief(coat["clearcoatNormalTexture"]);
        }
        if (const Json sheen = extension("sheen")) {
            surface.sheen_color = color(sheen, "sheenColor", 0);
            surface.sheen_roughness = scalar(sheen, "sheenRoughness", 0, Channel::alpha);
        }
        if (const Json film = extension("iridescence")) {
            surface.iridescence = scalar(film, "iridescence", 0, Channel::red);
            surface.iridescence_ior = values_.number(film["iridescenceIor"], 1.3, {1, infinite_ior});
            surface.iridescence_thickness = mix(values_.number(film["iridescenceThicknessMinimum"], 100, non_negative),
                                                values_.number(film["iridescenceThicknessMaximum"], 400, non_negative),
                                                scalar(1, film["iridescenceThicknessTexture"], Channel::green));
        }
    }

    /// Thickness is a rasteriser's estimate of what a ray can measure, so all that matters is whether it is zero.
    void read_transmission(MetallicRoughness& surface) {
        surface.transmission = scalar(extension("transmission"), "transmission", 0, Channel::red);
        surface.solid = values_.number(extension("volume")["thicknessFactor"], 0, non_negative) > 0;
        surface.dispersion = values_.number(extension("dispersion")["dispersion"], 0, non_negative);
        if (surface.solid && !surface.transmission.is_zero() &&
            !(is_one(surface.specular) && is_one(surface.specular_color))) {
            warnings_.add(
                extension("specular").problem("a transmissive volume reflects by its index of refraction alone"));
        }

        const Json diffuse = extension("diffuse_transmission");
        surface.diffuse_transmission = scalar(diffuse, "diffuseTransmission", 0, Channel::alpha);
        surface.diffuse_transmission_color = color(diffuse, "diffuseTransmissionColor", 1);
    }

    /// White light has `attenuationColor` left after `attenuationDistance`, by Beer's law.
    MediumId read_medium(const std::string& name) {
        const Json volume = extension("volume"), distance = volume["attenuationDistance"];
        const glm::vec3 left = values_.color(volume["attenuationColor"], 1);
        if (!distance || left == glm::vec3(1)) return none;
        if (distance.number() <= 0) {
            warnings_.add(distance.problem("the attenuation distance is not positive, so the volume is clear"));
            return none;
        }
        constexpr float darkest = 1e-12f;  // black would need an infinite coefficient
        const float length = values_.number(distance, 1, {1e-12, 1e38});
        return add(scene_.media, {.name = name, .absorption = glm::abs(glm::log(glm::max(left, darkest))) / length});
    }

    Json source_;
    bool vertex_colors_;
    TextureReader& textures_;
    Scene& scene_;
    Warnings& warnings_;
    ValueReader values_;
    VertexNeeds needs_;
};

std::vector<std::string> variant_names(const Json& root) {
    std::vector<std::string> names;
    for (const Json& variant : root.extension("KHR_materials_variants")["variants"].items())
        names.emplace_back(variant["name"].text(""));
    return names;
}

std::optional<uint64_t> find_variant(const Json& root, const std::vector<std::string>& all, const std::string& wanted,
                                     Warnings& warnings) {
    if (wanted.empty()) return std::nullopt;
    if (const auto found = std::ranges::find(all, wanted); found != all.end()) return found - all.begin();
    const std::string names = join(all, ", ", [](const std::string& name) { return '"' + name + '"'; });
    if (!names.empty()) root.fail(fmt::format("there is no variant \"{}\"", wanted), "use one of " + names);
    warnings.add(root.problem(fmt::format("the file has no variants, so \"{}\" is ignored", wanted)));
    return std::nullopt;
}

}  // namespace

MaterialLibrary::MaterialLibrary(Document& document, const std::string& variant, Scene& scene, Warnings& warnings)
    : document_(document), scene_(scene), warnings_(warnings), textures_(document, scene, warnings) {
    scene.variants = variant_names(document.root());
    variant_ = find_variant(document.root(), scene.variants, variant, warnings);
}

Json MaterialLibrary::material_reference(const Json& primitive) const {
    for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        for (const Json& variant : mapping["variants"].items()) {
            if (variant.integer() == variant_) return mapping["material"];
        }
    }
    return primitive["material"];
}

const Appearance& MaterialLibrary::appearance_of(const Json& primitive) {
    const Json reference = material_reference(primitive);
    // A missing object has the default of every member, which is just what glTF's default material is.
    Json source = reference ? document_["materials"].follow(reference) : reference;
    const bool vertex_colors = static_cast<bool>(primitive["attributes"]["COLOR_0"]);
    const auto [entry, is_new] = known_.try_emplace({reference.integer(none), vertex_colors});
    if (is_new) entry->second = MaterialBuilder(std::move(source), vertex_colors, textures_, scene_, warnings_).build();
    return entry->second;
}

}  // namespace tintype::gltf
