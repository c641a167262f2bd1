#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>

#include "import/mitsuba/lobes.h"

// Burley's model (2012, 2015). Its metal, glass and specular terms are lobes of ours exactly. Its diffuse term becomes
// Lambert's, and its clear coat and sheen become lobes of about the same width and albedo.

namespace tintype::mitsuba {
namespace {

class PrincipledReader {
public:
    PrincipledReader(const Plugin& bsdf, TextureReader& textures)
        : bsdf_(bsdf),
          textures_(textures),
          base_color_(textures.read(bsdf, "base_color", Quantity::reflectance, 0.5f)),
          roughness_(fraction("roughness", 0.5f)),
          metallic_(fraction("metallic")),
          transmission_(fraction("spec_trans")),
          anisotropy_(constant("anisotropic")),
          ior_(read_ior()) {}

    LobeStack solid() {
        Lobe metal = microfacets(LobeKind::reflection, metallic_);
        metal.f0 = base_color_;
        Lobe glass = microfacets(LobeKind::refraction, transmission_);
        glass.ior_is_relative = true;
        glass.transmission = root_of_base_color();

        LobeStack stack{.lobes = present({clearcoat(), metal, sheen(), glass, specular(), diffuse()}),
                        .transmits = !transmission_.is_zero()};
        if (stack.transmits) {  // from inside there is only the glass
            glass.model.ior = 1 / ior_;
            glass.weight = textures_.product(transmission_, textures_.mix(1, 0, metallic_));
            stack.back_lobes = {glass};
        }
        return stack;
    }

    /// Only the transmitting share of a thin sheet has a specular reflection.
    LobeStack thin() {
        Lobe reflection = specular();
        reflection.model.cover = Cover::coat;
        reflection.weight = transmission_;
        Lobe sheet = microfacets(LobeKind::thin_transmission, transmission_);
        sheet.color = base_color_;
        const Input scattered_through = textures_.read(bsdf_, "diff_trans", Quantity::number, 0);  // from 0 to 2
        const Lobe translucency{.model = {.kind = LobeKind::diffuse_transmission},
                                .weight = textures_.product(scattered_through, 0.5f),
                                .color = base_color_};
        return {.lobes = present({reflection, sheet, translucency, sheen(), diffuse()}), .transmits = true};
    }

private:
    Input fraction(std::string_view name, float fallback = 0) {
        return textures_.read(bsdf_, name, Quantity::fraction, fallback);
    }

    float constant(std::string_view name) { return textures_.read_constant(bsdf_, name, Quantity::fraction, 0).x; }

    float read_ior() {
        float ior = textures_.read_constant(bsdf_, "eta", Quantity::number, 1.5f).x;
        if (const std::optional<double> specular = bsdf_.number("specular", {0, 12})) {
            ior = 2 / (1 - std::sqrt(0.08 * *specular)) - 1;  // reflects 0.08 * specular head-on
        }
        return ior == 1 ? 1.001f : std::clamp(ior, 0.01f, 100.0f);
    }

    static std::vector<Lobe> present(std::vector<Lobe> lobes) {
        std::erase_if(lobes, [](const Lobe& lobe) { return lobe.weight.is_zero(); });
        return lobes;
    }

    Lobe microfacets(LobeKind kind, const Input& weight) {
        Lobe lobe = plain_lobe(kind, ior_);
        lobe.model.roughness_scale = RoughnessScale::squared;
        lobe.weight = weight;
        const float stretch = std::pow(1 - 0.9f * anisotropy_, 0.25f);
        lobe.roughness = textures_.product(roughness_, 1 / stretch);
        if (anisotropy_ > 0) lobe.roughness_v = textures_.product(roughness_, stretch);
        return lobe;
    }

    /// White, moved towards the base colour at luminance 1. A textured base gives no tint.
    Input tint(std::string_view amount) {
        const Input strength = fraction(amount);
        const float luminance = luminance_of(base_color_.factor);
        if (base_color_.texture != none || luminance <= 0) return 1;
        return textures_.mix(1, base_color_.factor / luminance, strength);
    }

    /// Two crossings give the base colour. For a texture, a line stands in for the square root.
    Input root_of_base_color() {
        if (base_color_.texture == none) return glm::sqrt(base_color_.factor);
        return textures_.mix(base_color_, 1, 0.33f);
    }

    Lobe specular() {
        Lobe lobe = microfacets(LobeKind::reflection, 1);
        lobe.model.cover = Cover::additive;
        lobe.model.fresnel = Fresnel::dielectric;
        const Input color = tint("spec_tint");
        if (color.texture != none || color.factor != glm::vec3(1)) {
            lobe.model.fresnel = Fresnel::schlick;
            lobe.f0 = textures_.product(color, (ior_ - 1) * (ior_ - 1) / ((ior_ + 1) * (ior_ + 1)));
        }
        return lobe;
    }

    /// Scaled to the albedo of Burley's term under an even sky, which retro-reflection raises with roughness.
    Lobe diffuse() { return {.color = textures_.product(base_color_, textures_.mix(0.953f, 1.065f, roughness_))}; }

    /// GGX of width sqrt(a) has the median slope of Burley's long-tailed distribution of width a. Mitsuba's coat lacks
    /// the usual division by both cosines, which cancels Fresnel's rise, so a constant reflectance stands in.
    Lobe clearcoat() {
        Lobe lobe = plain_lobe(LobeKind::reflection);
        lobe.model.cover = Cover::additive;
        lobe.weight = fraction("clearcoat");
        lobe.color = 0.024f;
        lobe.model.roughness_scale = RoughnessScale::square_root;
        lobe.roughness = textures_.mix(0.1f, 0.001f, fraction("clearcoat_gloss"));
        return lobe;
    }

    /// The scale and the width roughly match the albedo of Burley's term at each viewing angle.
    Lobe sheen() {
        return {.model = {.kind = LobeKind::sheen, .cover = Cover::additive},
                .weight = fraction("sheen"),
                .color = textures_.product(tint("sheen_tint"), 0.105f),
                .roughness = 0.3f};
    }

    const Plugin& bsdf_;
    TextureReader& textures_;
    Input base_color_, roughness_, metallic_, transmission_;
    float anisotropy_, ior_;
};

}  // namespace

LobeStack read_principled(const Plugin& bsdf, TextureReader& textures, Warnings& warnings) {
    warnings.add({bsdf.where, "principled BSDFs are approximated, most of all at grazing angles"});
    bsdf.ignore({"flatness", "main_specular_sampling_rate", "clearcoat_sampling_rate",
                 "diffuse_reflectance_sampling_rate", "diffuse_transmittance_sampling_rate",
                 "specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate"});
    PrincipledReader reader(bsdf, textures);
    return bsdf.type == "principledthin" ? reader.thin() : reader.solid();
}

}  // namespace tintype::mitsuba
