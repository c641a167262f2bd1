#pragma once

#include <bitset>
#include <compare>
#include <map>
#include <optional>
#include <vector>

#include "kernel/lobes/albedo_table.h"
#include "kernel/lobes/microfacet.h"

namespace tintype {

/// Collects the albedo tables that a scene's lobes need, and integrates only the rows that they can reach. That takes
/// milliseconds, and fits any index, distribution and masking term exactly.
class AlbedoTables {
public:
    /// Returns the table's index, or `none` if the lobe needs none. `facets` is unset where roughness is textured.
    uint32_t require(const LobeModel& model, const std::optional<kernel::Microfacets>& facets,
                     bool anisotropic = false);

    /// Takes what it can from `earlier`, the collection of the same scene before an edit.
    const std::vector<kernel::AlbedoTable>& integrate(const AlbedoTables& earlier = {});

    struct Interface {
        bool sheen;
        Distribution distribution;
        Masking masking;
        float ior, thickness;

        auto operator<=>(const Interface&) const = default;
    };

private:
    using Rows = std::bitset<kernel::AlbedoTable::rows>;
    struct Needs {
        uint32_t index;
        Rows outside, inside, returned;
        bool anisotropic_mirror = false, anisotropic_glass = false;
    };

    std::map<Interface, Needs> needs_;
    std::vector<kernel::AlbedoTable> tables_;
};

}  // namespace tintype
