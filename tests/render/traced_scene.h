#pragma once

#include "kernel/geometry/surface.h"
#include "render/renderer.h"
#include "render/resident_scene.h"

namespace tintype::test {

enum class ShadowFate : uint8_t { clear, attenuated, blocked };

/// A scene on the host, to which a test can put rays of its own.
class TracedScene {
public:
    TracedScene(const Scene& scene, TracerKind kind)
        : scene_(scene, *host_device(),
                 kind == TracerKind::fastest ? make_embree_tracer() : make_wide_tracer(*host_device())) {}

    glm::dvec3 origin() const { return scene_.origin(); }

    std::vector<kernel::Hit> closest_hits(std::span<const kernel::Ray> rays) const {
        std::vector<kernel::Hit> hits(rays.size());
        std::vector<kernel::Ties> ties(rays.size());
        const kernel::Pool pool{.hits = hits.data(), .ties = ties.data()};
        drain(kernel::ClosestHitQueue{scene_.view(), pool, rays.data(), nullptr, nullptr, false}, rays.size());
        return hits;
    }

    std::vector<ShadowFate> visibilities(std::vector<kernel::Ray> rays) const {
        using enum ShadowFate;
        std::vector<kernel::ShadowLoad> loads;
        while (loads.size() < rays.size()) loads.push_back({glm::vec3(1), static_cast<uint32_t>(loads.size())});
        std::vector<kernel::Aligned4> light(rays.size());
        std::vector<uint32_t> dimmed(rays.size());
        kernel::Counters counters{};
        std::vector<kernel::Hit> nearest(rays.size());
        const kernel::Pool pool{.hits = nearest.data(),
                                .shadows = {.rays = rays.data(), .loads = loads.data(), .attenuated = dimmed.data()},
                                .counters = &counters};
        drain(kernel::ShadowQueue{{.scene = scene_.view(), .results = light.data()}, pool}, rays.size());

        std::vector<ShadowFate> found(rays.size());
        for (size_t i = 0; i < found.size(); ++i) found[i] = light[i].value.x > 0 ? clear : blocked;
        for (uint32_t i = 0; i < counters.attenuated; ++i) found[dimmed[i]] = attenuated;
        return found;
    }

    kernel::Hit closest_hit(const kernel::Ray& ray) const { return closest_hits({&ray, 1}).front(); }
    ShadowFate visibility(const kernel::Ray& ray) const { return visibilities({ray}).front(); }
    glm::vec3 position(const kernel::Ray& ray, const kernel::Hit& hit) const {
        return surface_at(scene_.view(), ray, hit).position;
    }

private:
    void drain(const auto& queue, uint32_t size) const {
        kernel::Counters timing{};
        scene_.tracer().drain(queue, {&size, size, &timing});
    }

    ResidentScene scene_;
};

}  // namespace tintype::test
