#pragma once

#include <array>

#include "device/host/columns.h"
#include "kernel/lights/lights.h"

namespace tintype {

/// Samples of the lights that are asked for one by one and taken together. Each is that of kernel::sample_lights, but
/// for rounding.
class LightSamples {
public:
    /// Returns the number of the answer.
    uint32_t ask(glm::vec3 position, kernel::LightFocus focus, glm::vec3 u) {
        requests_.put(count_, {position, focus.axis, focus.level, u});
        return count_++;
    }

    /// Answers what has been asked since the last time.
    void take(const kernel::SceneView& scene);

    kernel::LightSample operator[](uint32_t i) const {
        const Found found = found_[i];
        return {found.to_light, found.weight, found.pdf, distant_[i], found.end, groups_[i]};
    }

private:
    struct Request {
        glm::vec3 position;
        uint32_t axis, level;
        glm::vec3 u;
    };

    // The rest are copies of the kernels' records in whole words, which a compiler needs to vectorise a loop.
    struct Found {
        glm::vec3 to_light, weight;
        float pdf;
        glm::vec3 end;
    };

    struct Node {
        glm::vec3 center;
        float radius;
        glm::vec3 axis;
        float cos_spread, sin_spread, power;
        uint32_t both_sides;
    };

    struct Emitter {
        glm::vec3 radiance;
        uint32_t both_sides;
    };

    struct Triangle {
        kernel::Triangle corners;
        glm::vec3 normal;
        float area, clearance, nearby_squared;
    };

    struct Sphere {
        kernel::Sphere ball;
        float facing, more_clearance;
    };

    void find_receivers(uint32_t count);
    void descend(const kernel::SceneView& scene, uint32_t count);
    void weigh_children(uint32_t count);
    void sample_chosen(const kernel::SceneView& scene, uint32_t count);
    void sample_triangles(uint32_t count);
    void sample_spheres(uint32_t count);

    uint32_t count_ = 0;
    Columns<Request> requests_;
    Columns<kernel::Receiver> receivers_;
    alignas(64) std::array<uint32_t, group_size> lights_{}, kinds_{};
    alignas(64) std::array<float, group_size> chances_{}, rests_{}, odds_{};
    Columns<Node> children_[2];
    Columns<Emitter> emitters_;
    Columns<Triangle> triangles_;
    Columns<Sphere> spheres_;
    Columns<Found> found_;
    std::array<bool, group_size> distant_{};
    std::array<uint8_t, group_size> groups_{};
};

}  // namespace tintype
