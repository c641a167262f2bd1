#include "import/mitsuba/lobes.h"

#include <fmt/core.h>

#include "core/text.h"
#include "import/mitsuba/element.h"

namespace tintype::mitsuba {
namespace {

constexpr Range ior_range{0.01, 100};

class BsdfReader {
public:
    BsdfReader(const Plugin& bsdf, TextureReader& textures, Warnings& warnings)
        : bsdf_(bsdf), textures_(textures), warnings_(warnings) {}

    LobeStack read() {
        std::string_view type = bsdf_.type;
        if (is_rough()) type.remove_prefix(std::string_view("rough").size());

        if (bsdf_.type == "diffuse") return {{{.color = color("reflectance", 0.5f)}}};
        if (type == "conductor") return {{conductor()}};
        if (type == "dielectric") return {.lobes = {dielectric()}, .transmits = true};
        if (type == "thindielectric") return {.lobes = thin_dielectric(), .transmits = true};
        if (type == "plastic") return {plastic()};
        if (type == "principled" || type == "principledthin") return read_principled(bsdf_, textures_, warnings_);
        if (type == "null") return {.lobes = {plain_lobe(LobeKind::thin_transmission)}, .transmits = true};
        return stand_in();
    }

private:
    bool is_rough() const { return bsdf_.type.starts_with("rough") || bsdf_.type == "pplastic"; }

    Input color(std::string_view name, const Input& fallback = 1) {
        return textures_.read(bsdf_, name, Quantity::reflectance, fallback);
    }

    /// A number, or the name of a substance.
    float ior(std::string_view name, std::string_view substance) {
        const Property* property = bsdf_.find(name);
        if (property != nullptr && !property->as<std::string>()) return *bsdf_.number(name, ior_range);
        if (property != nullptr) substance = *property->as<std::string>();
        if (const std::optional<float> named = named_dielectric(substance)) return *named;
        const std::optional<double> number = parse_double(substance);
        if (number && *number >= ior_range.least && *number <= ior_range.most) return *number;
        bsdf_.require(name).fail(
            fmt::format("names no known substance: \"{}\"", substance),
            "use a number, or a name such as water, bk7 or diamond" + decimal_comma_hint(substance));
    }

    float relative_ior(std::string_view inside) { return ior("int_ior", inside) / ior("ext_ior", "air"); }

    Lobe microfacets(LobeKind kind, float index = 1.5f) {
        Lobe lobe = plain_lobe(kind, index);
        if (!is_rough()) return lobe;
        bsdf_.ignore({"sample_visible"});
        const std::string_view distribution = bsdf_.keyword("distribution", {"beckmann", "ggx", "phong", "as"});
        lobe.model.distribution = distribution == "ggx" ? Distribution::ggx : Distribution::beckmann;
        if (distribution == "phong" || distribution == "as") {
            warnings_.add({bsdf_.where, "the Phong distributions are not supported; Beckmann's is used"});
        }
        const Input alpha = textures_.read(bsdf_, "alpha", Quantity::number, 0.1f);
        lobe.roughness = textures_.read(bsdf_, "alpha_u", Quantity::number, alpha);
        if (bsdf_.find("alpha_u") != nullptr || bsdf_.find("alpha_v") != nullptr) {
            lobe.roughness_v = textures_.read(bsdf_, "alpha_v", Quantity::number, alpha);
        }
        return lobe;
    }

    ComplexIndex metal(const std::string& name) {
        if (lower_case(name) == "none") return {};
        if (const std::optional<ComplexIndex> named = named_conductor(name)) return *named;
        warnings_.add({bsdf_.where, fmt::format("the conductor \"{}\" is not known; aluminium is used", name),
                       "give \"eta\" and \"k\" instead"});
        return named_conductor("Al").value();
    }

    Lobe conductor() {
        Lobe lobe = microfacets(LobeKind::reflection);
        lobe.color = color("specular_reflectance");

        const ComplexIndex index = metal(bsdf_.text("material").value_or("none"));
        const Input eta = textures_.read(bsdf_, "eta", Quantity::coefficient, index.eta);
        const Input k = textures_.read(bsdf_, "k", Quantity::coefficient, index.k);
        if (eta.is_zero()) return lobe;  // reflects everything, at every angle

        const float outside = ior("ext_eta", "vacuum");  // Mitsuba 0.6
        lobe.model.fresnel = Fresnel::conductor;
        lobe.eta = {eta.factor / outside, eta.texture};
        lobe.k = {k.factor / outside, k.texture};
        return lobe;
    }

    Lobe dielectric() {
        Lobe lobe = microfacets(LobeKind::refraction, relative_ior("bk7"));
        lobe.ior_is_relative = true;
        lobe.color = color("specular_reflectance");
        lobe.transmission = color("specular_transmittance");
        return lobe;
    }

    std::vector<Lobe> thin_dielectric() {
        Lobe faces = plain_lobe(LobeKind::reflection, relative_ior("bk7"));
        faces.model.fresnel = Fresnel::thin_slab;
        faces.model.cover = Cover::coat;
        faces.color = color("specular_reflectance");

        Lobe pane = plain_lobe(LobeKind::thin_transmission, faces.model.ior);
        pane.color = color("specular_transmittance");
        return {faces, pane};
    }

    std::vector<Lobe> plastic() {
        Lobe coat = microfacets(LobeKind::reflection, relative_ior("polypropylene"));
        Lobe base = coat;

        coat.model.fresnel = Fresnel::dielectric;
        coat.model.cover = Cover::additive;
        coat.color = color("specular_reflectance");

        base.model.kind = LobeKind::coated_diffuse;
        base.model.coat_saturates = bsdf_.boolean("nonlinear", false);
        if (is_rough()) warnings_.note(Correction::mitsuba_rough_plastic);
        base.color = color("diffuse_reflectance", 0.5f);
        return {coat, base};
    }

    LobeStack stand_in() {
        if (bsdf_.type == "difftrans") {  // Mitsuba 0.6
            const Lobe lobe{.model = {.kind = LobeKind::diffuse_transmission}, .color = color("transmittance", 0.5f)};
            return {.lobes = {lobe}, .transmits = true};
        }
        if (bsdf_.type == "pplastic") {
            bsdf_.replace("rough plastic is used", warnings_);
            return {plastic()};
        }
        if (bsdf_.type == "polarizer" || bsdf_.type == "retarder" || bsdf_.type == "circular") {
            bsdf_.replace("it only filters light, which has no polarisation here", warnings_);
            Lobe filter = plain_lobe(LobeKind::thin_transmission);
            filter.color = textures_.product(color("transmittance"), bsdf_.type == "retarder" ? 1.0f : 0.5f);
            return {.lobes = {filter}, .transmits = true};
        }
        bsdf_.replace("a diffuse one is used", warnings_);
        return {{{.color = color("reflectance", color("diffuse_reflectance", 0.5f))}}};
    }

    const Plugin& bsdf_;
    TextureReader& textures_;
    Warnings& warnings_;
};

}  // namespace

LobeStack read_lobes(const Plugin& bsdf, TextureReader& textures, Warnings& warnings) {
    return BsdfReader(bsdf, textures, warnings).read();
}

Lobe plain_lobe(LobeKind kind, float ior) {
    return {.model = {.kind = kind,
                      .masking = Masking::separable,
                      .roughness_scale = RoughnessScale::alpha,
                      .keep_energy = false,
                      .ior = ior}};
}

}  // namespace tintype::mitsuba
