#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

/// How much of the light from one direction a rough interface scatters once.
struct Albedos {
    float mirrored;     // reflected if every facet is a perfect mirror; for sheen, its albedo
    float grazing;      // the same, weighted by `schlick_weight`
    float reflected;    // by a dielectric
    float transmitted;  // by a dielectric, and on through the coat's thickness
};

/// Albedos for one distribution, masking term and index. Rows are even steps of sqrt(alpha) and columns of
/// sqrt(cosine). Only the rows that the scene can reach are filled.
struct AlbedoTable {
    static constexpr int rows = 33, columns = 48;

    Aligned4 outside[rows][columns];
    Aligned4 inside[rows][columns];
    float returned[rows];  // of diffuse light under a coat, the share that the coat sends back down

    /// For anisotropic facets, where no isotropic width comes within a third of the truth. The axes are even steps
    /// of the square roots of the wider alpha, the narrower over the wider, the viewer's cosine, and the cosine of its
    /// azimuth from the wider direction. Filled only if the scene needs it.
    static constexpr int widths = 9, ratios = 9, cosines = 12, azimuths = 7;
    enum Total : uint8_t {
        of_mirror,
        of_glass_outside,
        of_glass_inside
    };  // `mirrored`, or `reflected` + `transmitted`
    float anisotropic[3][widths][ratios][cosines][azimuths];
};

struct TablePosition {
    int index;
    float blend;  // towards the next
};

TT_INLINE TablePosition table_position(float value, int entries) {
    const float at = sqrtf(saturate(value)) * static_cast<float>(entries - 1);
    const int index = glm::min(static_cast<int>(at), entries - 2);
    return {index, at - static_cast<float>(index)};
}

/// The isotropic width that stands for an anisotropic one.
TT_INLINE float mean_alpha(vec2 alpha) { return sqrtf(glm::dot(alpha, alpha) / 2); }

TT_INLINE Albedos look_up_albedos(const AlbedoTable& table, bool inside, float alpha, float cosine) {
    const TablePosition row = table_position(alpha, AlbedoTable::rows);
    const TablePosition column = table_position(cosine, AlbedoTable::columns);
    const auto& rows = inside ? table.inside : table.outside;
    const Aligned4 *above = rows[row.index] + column.index, *below = rows[row.index + 1] + column.index;
    const vec4 value = bilinear(above[0], above[1], below[0], below[1], {column.blend, row.blend});
    return {value.x, value.y, value.z, value.w};
}

/// `to_viewer` is in the frame that `alpha` is measured in.
TT_INLINE float look_up_anisotropic(const AlbedoTable& table, AlbedoTable::Total total, vec2 alpha, vec3 to_viewer) {
    const float wide = greater(alpha.x, alpha.y), along = fabsf(alpha.x > alpha.y ? to_viewer.x : to_viewer.y);
    const TablePosition width = table_position(wide, AlbedoTable::widths);
    const TablePosition ratio = table_position(lesser(alpha.x, alpha.y) / wide, AlbedoTable::ratios);
    const TablePosition cosine = table_position(to_viewer.z, AlbedoTable::cosines);
    const TablePosition azimuth =
        table_position(along / greater(1e-9f, glm::length(vec2(to_viewer))), AlbedoTable::azimuths);
    const auto share = [](TablePosition at, int step) { return step == 0 ? 1 - at.blend : at.blend; };
    float sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        const float* pair =
            table.anisotropic[total][width.index + i][ratio.index + j][cosine.index + k] + azimuth.index;
        sum += share(width, i) * share(ratio, j) * share(cosine, k) * glm::mix(pair[0], pair[1], azimuth.blend);
    }
    return sum;
}

TT_INLINE float look_up_returned(const AlbedoTable& table, float alpha) {
    const TablePosition row = table_position(alpha, AlbedoTable::rows);
    return glm::mix(table.returned[row.index], table.returned[row.index + 1], row.blend);
}

}  // namespace tintype::kernel
