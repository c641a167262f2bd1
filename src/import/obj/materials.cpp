#include "import/obj/materials.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "scene/standard_materials.h"

namespace tintype::obj {
namespace {

constexpr float mirror_shininess = 1000;  // the top of the range of Ns
constexpr float bump_depth = 0.005f;      // from black to white, as a share of the texture's width on the surface

float largest(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

bool has_image(const MtlValue& source) { return source.map && source.map->image != none; }

template <class Pixel>
TextureContent survey(const Raster<Pixel>& image) {
    using Component = typename Pixel::value_type;
    constexpr double white = std::is_integral_v<Component> ? std::numeric_limits<Component>::max() : 1;
    TextureContent content;
    glm::dvec3 sum(0);
    for (const Pixel& pixel : image.pixels) {
        content.has_alpha |= pixel.a < white;
        content.all_clear &= pixel.a == 0;
        content.grey &= pixel.r == pixel.g && pixel.g == pixel.b;
        sum += glm::dvec3(pixel);
    }
    const glm::dvec3 mean = sum / (white * static_cast<double>(image.pixels.size()));
    content.like_normal_map = std::abs(mean.r - mean.g) < 0.15 && mean.b > 1.35 * std::max(mean.r, mean.g);
    return content;
}

class Converter {
public:
    Converter(const MtlMaterial& mtl, const MaterialUse& use, Scene& scene, TextureContents& contents,
              Warnings& warnings)
        : mtl_(mtl),
          use_(use),
          scene_(scene),
          contents_(contents),
          warnings_(warnings),
          illum_(std::min(mtl.illum.number_or(2), 99.0f)) {}

    Material convert() {
        const bool glass = is_glass();
        return {.name = mtl_.name,
                .lobes = glass           ? glass_surface()
                         : is_physical() ? physical_surface()
                                         : phong_surface(),
                .relief = relief(),
                .emission = input(mtl_.emission, 0, Channel::rgb),
                .opacity = glass && !has_image(mtl_.dissolve) ? 1 : opacity(),
                .is_placeholder = mtl_.where.empty() && !use_.vertex_colors};
    }

private:
    TextureContent content_of(ImageId image) {
        const auto [entry, is_new] = contents_.try_emplace(image);
        if (is_new)
            entry->second = std::visit([](const auto& raster) { return survey(raster); }, *scene_.images[image]);
        return entry->second;
    }

    TextureId texture(const MtlMap& map, Channel channel, bool srgb) {
        // The options act on OBJ's v, which runs up the image, and the meshes' v now runs down it.
        const glm::mat3x2 transform({map.scale.x, 0}, {0, map.scale.y}, {map.offset.x, 1 - map.scale.y - map.offset.y});
        const Wrap wrap = map.clamp ? Wrap::clamp : Wrap::repeat;
        return add(scene_.textures, ImageTexture{.image = map.image,
                                                 .mapping = {.transform = transform},
                                                 .channel = channel,
                                                 .srgb = srgb,
                                                 .wrap_u = wrap,
                                                 .wrap_v = wrap});
    }

    /// The value times the map. Exporters write 0 for a value that a map replaces, so that counts as 1.
    Input input(const MtlValue& source, float fallback, Channel channel) {
        if (!has_image(source)) return source.color_or(fallback);
        const glm::vec3 factor = largest(source.color_or(0)) > 0 ? *source.value : glm::vec3(1);
        const bool color = channel == Channel::rgb;
        return {factor * source.map->gain,
                texture(*source.map, color ? channel : source.map->channel.value_or(channel), color)};
    }

    Input fraction(const MtlValue& source, float fallback, Channel channel = Channel::luminance) {
        Input result = input(source, fallback, channel);
        if (largest(result.factor) > 1) warn("colours and fractions above 1 are read as 1");
        result.factor = glm::min(result.factor, 1.0f);
        return result;
    }

    /// Scans carry a texture and vertex colours that show the same thing, so only one of them is used.
    Input base_color() {
        if (!use_.vertex_colors || has_image(mtl_.diffuse)) return fraction(mtl_.diffuse, 0.8f, Channel::rgb);
        return {fraction(mtl_.diffuse, 1, Channel::rgb).factor, add(scene_.textures, VertexColorTexture{})};
    }

    Input roughness(float fallback) {
        if (mtl_.roughness.given()) return fraction(mtl_.roughness, fallback);
        if (mtl_.from_blender && has_image(mtl_.shininess)) return fraction({.map = mtl_.shininess.map}, fallback);
        if (!mtl_.shininess.value) return fallback;
        const float shininess = std::min(mtl_.shininess.number_or(0), mirror_shininess);
        if (mtl_.from_blender) return 1 - std::sqrt(shininess / mirror_shininess);
        // Walter et al. 2007 match a Phong exponent with alpha^2 = 2 / (Ns + 2), and alpha is roughness squared.
        const float value = shininess == mirror_shininess ? 0 : std::pow(2 / (shininess + 2), 0.25f);
        if (!has_image(mtl_.shininess)) return value;
        const Input gloss = fraction({.map = mtl_.shininess.map}, 1);
        return {1, add(scene_.textures, MixTexture{.a = 1, .b = value, .amount = gloss})};
    }

    bool has_highlight() const {
        return illum_ >= 2 && largest(mtl_.specular.color_or(has_image(mtl_.specular) ? 1 : 0)) > 0;
    }

    /// Ks as the strength of an ordinary dielectric's reflection, which exporters write as 0.5.
    Input specular_level() {
        if (!has_highlight()) return 0;
        const Input level = input(mtl_.specular, 0, Channel::luminance);
        return {std::min(2 * largest(level.factor), 1.0f), level.texture};
    }

    bool is_physical() const {
        return mtl_.from_blender || mtl_.roughness.given() || mtl_.metallic.given() || mtl_.sheen.given() ||
               mtl_.clearcoat.given();
    }

    /// Maya writes illum 4 for every material, so that model needs a second sign.
    bool is_glass() const {
        if (illum_ == 6 || illum_ == 7) return true;
        if (illum_ != 4 || mtl_.ior.number_or(1) <= 1 || has_image(mtl_.diffuse)) return false;
        return mtl_.dissolve.number_or(1 - mtl_.transparency.number_or(0)) < 1 ||
               largest(mtl_.diffuse.color_or(0)) == 0;
    }

    std::vector<Lobe> glass_surface() {
        glm::vec3 tint = fraction(mtl_.filter, 1).factor;
        if (tint == glm::vec3(tint.r) && tint.r < 0.5f) {
            warn("a dark grey Tf is read as the light that glass stops, not the light that it passes");
            tint = 1.0f - tint;
        }
        const Input polish = fraction(mtl_.roughness, 0);
        const float ior = std::min(mtl_.ior.number_or(1.5f), 10.0f);
        if (ior > 1) return glass_lobes(ior, polish, tint);
        return metallic_roughness_lobes({.base_color = tint, .roughness = polish, .transmission = 1});
    }

    std::vector<Lobe> physical_surface() {
        const bool metal_in_ambient = mtl_.from_blender && illum_ == 3 && !mtl_.metallic.given();
        const float ior = mtl_.ior.number_or(0);
        return metallic_roughness_lobes({
            .base_color = base_color(),
            .metallic = fraction(metal_in_ambient ? mtl_.ambient : mtl_.metallic, 0),
            .roughness = roughness(0.5f),
            .ior = ior > 1 ? std::min(ior, 10.0f) : 1.5f,
            .specular = mtl_.specular.given() || illum_ < 2 ? specular_level() : 1,
            // Elsewhere Tf is a filter, and is white on opaque materials.
            .transmission = mtl_.from_blender && mtl_.roughness.given() ? fraction(mtl_.filter, 0) : 0,
            .solid = true,
            .clearcoat = fraction(mtl_.clearcoat, 0),
            .clearcoat_roughness = fraction(mtl_.clearcoat_roughness, 0),
            .sheen_color = fraction(mtl_.sheen, 0),
            .sheen_roughness = 0.5f,
            .anisotropy = fraction(mtl_.anisotropy, 0),
            .tangent_rotation = 2 * std::numbers::pi_v<float> * std::fmod(mtl_.anisotropy_turns.number_or(0), 1.0f),
        });
    }

    std::vector<Lobe> phong_surface() {
        const Input diffuse = base_color();
        if (!has_highlight()) return matte_lobes(diffuse);
        const bool mirror = illum_ == 3 || illum_ == 5 || illum_ == 8;
        const Input blur = roughness(mirror ? 0 : 0.5f);
        const float share = largest(mtl_.specular.color_or(1));

        // Where Kd and Ks together reflect no more than arrives, they can be taken at their word.
        const bool literal = share + largest(diffuse.factor) <= 1.001f;
        if (!literal && !mirror) {
            return metallic_roughness_lobes({.base_color = diffuse, .roughness = blur, .specular = specular_level()});
        }
        const Input specular = fraction(mtl_.specular, 1, Channel::rgb);
        const Lobe reflection{.model = {.kind = LobeKind::reflection},
                              .weight = std::min(share, 1.0f),
                              .color = {specular.factor / std::min(share, 1.0f), specular.texture},
                              .roughness = blur};
        if (share >= 1 || diffuse.is_zero()) return {reflection};
        const glm::vec3 beneath = literal ? glm::min(diffuse.factor / (1 - share), 1.0f) : diffuse.factor;
        return {reflection, {.color = {beneath, diffuse.texture}}};
    }

    Input opacity() {
        if (has_image(mtl_.dissolve)) {
            const bool in_alpha = content_of(mtl_.dissolve.map->image).has_alpha;
            return fraction(mtl_.dissolve, 1, in_alpha ? Channel::alpha : Channel::luminance);
        }
        return {plain_opacity(), alpha_of_color()};
    }

    /// An alpha of 0 throughout is padding, as some programs write it in TGA and BMP files.
    TextureId alpha_of_color() {
        if (!has_image(mtl_.diffuse)) return none;
        const TextureContent content = content_of(mtl_.diffuse.map->image);
        if (!content.has_alpha || content.all_clear) return none;
        warnings_.note(Correction::obj_color_alpha);
        return texture(*mtl_.diffuse.map, Channel::alpha, true);
    }

    float plain_opacity() {
        if (mtl_.dissolve.value) return fraction(mtl_.dissolve, 1).factor.x;
        const float transparency = mtl_.transparency.number_or(0);
        if (transparency < 1) return 1 - transparency;
        warn("\"Tr 1\" would hide the surface, so it is read as opaque", "write \"d 0\" to hide it");
        return 1;
    }

    /// Exporters put normal maps under `bump` and heights under `norm`, so the image decides.
    Relief relief() {
        Relief result;
        for (const MtlValue* source : {&mtl_.bump, &mtl_.normal}) {
            if (!has_image(*source)) continue;
            const MtlMap& map = *source->map;
            const TextureContent content = content_of(map.image);
            if (source == &mtl_.normal ? !content.grey : content.like_normal_map) {
                result.normal_map = texture(map, Channel::rgb, false);
                result.normal_scale = map.bump_strength * glm::sign(map.scale);
            } else {
                const float repeats = std::max(glm::length(map.scale) / std::numbers::sqrt2_v<float>, 1e-3f);
                result.height = {map.bump_strength * map.gain * bump_depth * use_.uv_length / repeats,
                                 texture(map, map.channel.value_or(Channel::luminance), false)};
            }
        }
        return result;
    }

    void warn(std::string cause, std::string fix = "") {
        warnings_.add({mtl_.where, std::move(cause), std::move(fix)});
    }

    const MtlMaterial& mtl_;
    MaterialUse use_;
    Scene& scene_;
    TextureContents& contents_;
    Warnings& warnings_;
    int illum_;
};

}  // namespace

Material convert_material(const MtlMaterial& mtl, const MaterialUse& use, Scene& scene, TextureContents& contents,
                          Warnings& warnings) {
    return Converter(mtl, use, scene, contents, warnings).convert();
}

}  // namespace tintype::obj
