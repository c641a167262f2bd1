#pragma once

#include <array>

#include "device/host/columns.h"
#include "kernel/stages/roulette.h"

namespace tintype {

/// What guides the vertices of a group. Each call takes the first `count` of them a step further.
class Guides {
public:
    /// `field` is null if the vertex is not guided. `normal` is on the side that is seen, and `u` chooses the meridian.
    void ask(uint32_t i, const kernel::GuidingField* field, glm::vec3 position, glm::vec3 normal, float u) {
        fields_[i] = field;
        requests_.put(i, {position, normal, u});
    }

    void find_cells(uint32_t count);
    kernel::SurfaceRoulette roulette(uint32_t i) const {
        return fields_[i] != nullptr ? kernel::SurfaceRoulette::in(*fields_[i], cell_numbers_[i])
                                     : kernel::SurfaceRoulette{};
    }

    void choose_meridians(uint32_t count);
    kernel::Meridian meridian(uint32_t i) const { return (fields_[i] != nullptr ? meridians_ : plain_meridians_)[i]; }

    void aim(uint32_t i, glm::vec3 to_light, glm::vec3 sampled) { aims_.put(i, {to_light, sampled}); }

    /// As Mixture::share and Mixture::pdf, for the two directions of `aim`.
    struct Densities {
        float share;
        glm::vec2 pdf;
    };
    void find_densities(uint32_t count);
    Densities densities(uint32_t i) const { return densities_[i]; }

private:
    struct Request {
        glm::vec3 position, normal;
        float u;
    };

    struct Aim {
        glm::vec3 to_light, sampled;
    };

    struct CellInLane;

    bool has_cells_ = false;
    std::array<const kernel::GuidingField*, group_size> fields_;
    Columns<Request> requests_;
    alignas(64) std::array<uint32_t, group_size> sides_, cell_numbers_;
    Columns<kernel::GuidingCell> cells_;
    // An unguided vertex has the same rounding, whatever else is in its group.
    Columns<kernel::Meridian> meridians_, plain_meridians_;
    Columns<Aim> aims_;
    Columns<Densities> densities_;
};

}  // namespace tintype
