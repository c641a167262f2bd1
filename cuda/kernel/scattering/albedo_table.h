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
    const auto along = [&](int index) {
        const Aligned4* entries = (inside ? table.inside : table.outside)[index] + column.index;
        const Aligned4 first = entries[0], second = entries[1];
        return glm::mix(first.value, second.value, column.blend);
    };
    const vec4 value = glm::mix(along(row.index), along(row.index + 1), row.blend);
    return {value.x, value.y, value.z, value.w};
}

TT_INLINE float look_up_returned(const AlbedoTable& table, float alpha) {
    const TablePosition row = table_position(alpha, AlbedoTable::rows);
    return glm::mix(table.returned[row.index], table.returned[row.index + 1], row.blend);
}

}  // namespace tintype::kernel
