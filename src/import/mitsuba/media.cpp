#include "import/mitsuba/media.h"

namespace tintype::mitsuba {
namespace {

/// The mean cosine of the scattering angle.
float read_anisotropy(const Plugin* phase, Warnings& warnings) {
    if (phase == nullptr || phase->type == "isotropic") return 0;
    if (phase->type == "hg") return phase->number("g", {-0.9999, 0.9999}).value_or(0.8);
    phase->replace("light scatters equally in all directions", warnings);
    return 0;
}

const Plugin* medium_named(const Plugin& shape, std::string_view name) {
    const Property* property = shape.find(name);
    if (property == nullptr) return nullptr;
    if (property->plugin() == nullptr || property->plugin()->kind != "medium") property->fail("is not a <medium>");
    return property->plugin();
}

}  // namespace

MediumId MediumReader::read(const Plugin* medium) {
    if (medium == nullptr) return none;
    if (!rendered_) {
        warnings_.add({medium->where, "media are left out, as this scene's integrator leaves them out in Mitsuba",
                       "use <integrator type=\"volpath\">"});
        medium->replaced = true;
        return none;
    }
    const auto [entry, is_new] = media_.try_emplace(medium);
    if (is_new) entry->second = add(scene_.media, convert(*medium));
    return entry->second;
}

std::optional<MediumBoundary> MediumReader::read_boundary(const Plugin& shape) {
    const MediumId inside = read(medium_named(shape, "interior")), outside = read(medium_named(shape, "exterior"));
    if (inside == none && outside == none) return std::nullopt;
    return MediumBoundary{.inside = inside, .outside = outside};
}

Medium MediumReader::convert(const Plugin& medium) {
    if (medium.type != "homogeneous") medium.replace("a homogeneous one is used", warnings_);
    medium.ignore({"sample_emitters", "has_spectral_extinction"});
    const auto coefficient = [&](std::string_view name, float fallback) {
        return textures_.read_constant(medium, name, Quantity::coefficient, fallback);
    };

    const glm::vec3 extinction = coefficient("sigma_t", 1);
    glm::vec3 scattering = extinction * textures_.read_constant(medium, "albedo", Quantity::reflectance, 0.75f);
    glm::vec3 absorption = extinction - scattering;
    if (medium.find("sigma_s") != nullptr || medium.find("sigma_a") != nullptr) {  // Mitsuba 0.6
        scattering = coefficient("sigma_s", 0);
        absorption = coefficient("sigma_a", 0);
    }
    const auto scale = static_cast<float>(medium.number("scale", non_negative).value_or(1));
    return {.name = medium.id,
            .absorption = absorption * scale,
            .scattering = scattering * scale,
            .anisotropy = read_anisotropy(medium.child("phase"), warnings_)};
}

}  // namespace tintype::mitsuba
