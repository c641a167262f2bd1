#pragma once

#include <span>
#include <vector>

#include "kernel/stages/gather_photons.h"

namespace tintype {

/// How densely some weighted points lie on the scene's surfaces. The estimate fades with the distance from them but is
/// nowhere zero, so that a guide can find its way to them.
class PointDensity {
public:
    /// Sums over the points nearby, per unit area and per trial.
    struct Sums {
        double weights = 0, squares = 0;
    };

    /// The points come from so many paths or photons. `bounds` are the scene's, and `view_size` is about the distance
    /// of what the camera sees.
    PointDensity(std::span<const kernel::GatherPoint> points, double trials, kernel::Sphere bounds, double view_size);

    Sums at(glm::vec3 position) const;

private:
    uint64_t code_of(glm::vec3 position) const;

    kernel::Sphere bounds_;
    double view_size_, trials_;
    std::vector<uint64_t> codes_;  // of the points, in Morton's order
    std::vector<Sums> sums_;       // of the points before each, and last of them all
};

}  // namespace tintype
