#include "render/compile/albedo_tables.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "kernel/lobes/fresnel.h"
#include "kernel/lobes/lobes.h"

namespace tintype {
namespace {

using namespace kernel;
using Interface = AlbedoTables::Interface;

/// Each takes 130 kB, and some milliseconds to integrate.
constexpr size_t max_tables = 4096;

/// Point `i` of a Hammersley set, centred in its stratum.
vec2 stratified_point(uint32_t i, uint32_t count) {
    const float half_step = 0.5f / static_cast<float>(count);
    return {static_cast<float>(2 * i + 1) * half_step, unit_float(reverse_bits(i)) + half_step};
}

vec3 direction_at(float cosine) { return {safe_sqrt(1 - cosine * cosine), 0, cosine}; }

float through_coat(const Interface& interface, vec3 direction) {
    return interface.thickness == 0 ? 1 : expf(-interface.thickness / fabsf(direction.z));
}

Microfacets facets_of_row(const Interface& interface, int row) {
    return {interface.distribution, interface.masking, vec2(square(static_cast<float>(row) / (AlbedoTable::rows - 1)))};
}

/// One sample of the four fields of Albedos.
vec4 scatter_once(const Interface& interface, const Microfacets& facets, bool inside, vec3 to_viewer, vec2 u) {
    const vec3 facet = facets.specular() ? vec3(0, 0, 1) : sample_visible_normal(facets, to_viewer, u);
    const float cosine = saturate(glm::dot(to_viewer, facet)), eta = inside ? 1 / interface.ior : interface.ior;
    const float reflectance = fresnel_dielectric(eta, cosine);
    vec4 albedos(0);
    if (const vec3 mirrored = mirror(to_viewer, facet); mirrored.z > 0) {
        const float dimming = inside ? through_coat(interface, to_viewer) * through_coat(interface, mirrored) : 1;
        albedos = unshadowed(facets, to_viewer, mirrored) * vec4(1, schlick_weight(cosine), reflectance * dimming, 0);
    }
    if (const vec3 refracted = refract(to_viewer, facet, eta); reflectance < 1 && refracted.z < 0) {
        albedos.w = (1 - reflectance) * unshadowed(facets, to_viewer, refracted) * through_coat(interface, refracted);
    }
    return albedos;
}

vec4 integrate_direction(const Interface& interface, const Microfacets& facets, bool inside, float cosine) {
    const vec3 to_viewer = direction_at(cosine);
    const uint32_t count = interface.sheen ? 4096 : facets.specular() ? 1 : 1024;
    vec4 sum(0);
    for (uint32_t i = 0; i < count; ++i) {
        const vec2 u = stratified_point(i, count);
        sum += interface.sheen ? vec4(eval_sheen(facets.alpha.x, to_viewer, sample_cone(1, u)) * 2 * pi)
                               : scatter_once(interface, facets, inside, to_viewer, u);
    }
    return sum / static_cast<float>(count);
}

/// Total internal reflection makes a step that the table's columns would blur, so this has points of its own.
float integrate_returned(const Interface& interface, const Microfacets& facets) {
    constexpr uint32_t count = 1 << 15;
    double sum = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const vec2 u = stratified_point(i, count);
        const float golden_turn = unit_float(i * 0x9e3779b9U);
        sum += scatter_once(interface, facets, true, direction_at(sqrtf(u.x)), {u.y, golden_turn}).z;
    }
    return static_cast<float>(sum / count);
}

void integrate_row(const Interface& interface, int row, bool inside, Aligned4* entries) {
    for_each_index(AlbedoTable::columns, [&](size_t column) {
        const float cosine = greater(1e-4f, square(static_cast<float>(column) / (AlbedoTable::columns - 1)));
        entries[column].value = integrate_direction(interface, facets_of_row(interface, row), inside, cosine);
    });
}

void integrate_anisotropic(const Interface& interface, AlbedoTable::Total total, int width, AlbedoTable& table) {
    const auto step = [](size_t index, int entries) { return square(static_cast<float>(index) / (entries - 1)); };
    for_each_index(AlbedoTable::ratios * AlbedoTable::cosines, [&](size_t task) {
        const size_t ratio = task / AlbedoTable::cosines, cosine = task % AlbedoTable::cosines;
        const vec2 alpha = step(width, AlbedoTable::widths) * vec2(1, step(ratio, AlbedoTable::ratios));
        const Microfacets facets{interface.distribution, interface.masking, glm::max(alpha, Microfacets::least_alpha)};
        const vec3 upright = direction_at(greater(1e-2f, step(cosine, AlbedoTable::cosines)));
        for (int azimuth = 0; azimuth < AlbedoTable::azimuths; ++azimuth) {
            const float along = step(azimuth, AlbedoTable::azimuths);
            const vec3 to_viewer(upright.x * along, upright.x * safe_sqrt(1 - along * along), upright.z);
            constexpr uint32_t count = 256;
            float sum = 0;
            for (uint32_t i = 0; i < count; ++i) {
                const vec4 once = scatter_once(interface, facets, total == AlbedoTable::of_glass_inside, to_viewer,
                                               stratified_point(i, count));
                sum += total == AlbedoTable::of_mirror ? once.x : once.z + once.w;
            }
            table.anisotropic[total][width][ratio][cosine][azimuth] = sum / count;
        }
    });
}

}  // namespace

uint32_t AlbedoTables::require(const LobeModel& model, const std::optional<Microfacets>& facets, bool anisotropic) {
    const LobeDefaults::TableUse use = ask_lobe(model.kind, [&]<class Kind>(std::type_identity<Kind>) {
        return Kind::can_be_specular && facets && facets->specular() ? LobeDefaults::TableUse{}
                                                                     : Kind::table_use(model);
    });
    if (!use.any) return none;
    const Interface interface{use.sheen, model.distribution, model.masking, use.depends_on_ior ? model.ior : 1.5f,
                              use.coat ? model.coat_thickness : 0};
    Needs& needs = needs_.try_emplace(interface, Needs{static_cast<uint32_t>(needs_.size())}).first->second;
    if (needs_.size() > max_tables) {
        throw Error({"", fmt::format("the scene comes to over {} indices of refraction for rough surfaces", max_tables),
                     "round them to two decimals"});
    }

    Rows rows = ~Rows();
    if (facets) {
        // A margin, because a GPU's square root may round to the other side of a row.
        const float alpha = mean_alpha(facets->alpha);
        rows = Rows(3) << table_position(alpha * 0.9999f, AlbedoTable::rows).index |
               Rows(3) << table_position(alpha * 1.0001f, AlbedoTable::rows).index;
    }
    needs.outside |= rows;
    if (use.inside) needs.inside |= rows;
    if (use.coat) needs.returned |= rows;
    if (anisotropic && model.keep_energy && !use.sheen) {
        (use.inside ? needs.anisotropic_glass : needs.anisotropic_mirror) = true;
    }
    return needs.index;
}

const std::vector<AlbedoTable>& AlbedoTables::integrate(const AlbedoTables& earlier) {
    tables_.resize(needs_.size());
    std::vector<std::pair<Interface, Needs>> all(needs_.begin(), needs_.end());
    for (auto& [interface, needs] : all) {
        const auto known = earlier.needs_.find(interface);
        if (known == earlier.needs_.end()) continue;
        const Needs& met = known->second;
        tables_[needs.index] = earlier.tables_[met.index];
        needs.outside &= ~met.outside;
        needs.inside &= ~met.inside;
        needs.returned &= ~met.returned;
        needs.anisotropic_mirror &= !met.anisotropic_mirror;
        needs.anisotropic_glass &= !met.anisotropic_glass;
    }
    for_each_index(all.size() * AlbedoTable::rows, [&](size_t task) {
        const auto& [interface, needs] = all[task / AlbedoTable::rows];
        const auto row = static_cast<int>(task % AlbedoTable::rows);
        AlbedoTable& table = tables_[needs.index];
        if (needs.outside[row]) integrate_row(interface, row, false, table.outside[row]);
        for (const auto total : {AlbedoTable::of_mirror, AlbedoTable::of_glass_outside, AlbedoTable::of_glass_inside}) {
            const bool needed = total == AlbedoTable::of_mirror ? needs.anisotropic_mirror : needs.anisotropic_glass;
            if (needed && row < AlbedoTable::widths) integrate_anisotropic(interface, total, row, table);
        }
        if (needs.inside[row]) integrate_row(interface, row, true, table.inside[row]);
        if (needs.returned[row]) table.returned[row] = integrate_returned(interface, facets_of_row(interface, row));
    });
    return tables_;
}

}  // namespace tintype
