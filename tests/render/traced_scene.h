#pragma once

#include "backend/optix/support.h"
#include "kernel/geometry/surface.h"
#include "render/renderer.h"
#include "render/resident_scene.h"

namespace tintype::test {

enum class ShadowFate : uint8_t { clear, attenuated, blocked };

/// A scene to which a test can put rays of its own.
class TracedScene {
public:
    /// On the host.
    TracedScene(const Scene& scene, TracerKind kind) : scene_(scene, *device_, make_tracer(*device_, kind)) {}

    /// With OptiX.
    TracedScene(const Scene& scene, const DeviceInfo& gpu)
        : device_(open_device(gpu)), scene_(scene, *device_, make_optix_tracer(*device_, gpu)) {}

    glm::dvec3 origin() const { return scene_.origin(); }

    std::vector<kernel::Hit> closest_hits(std::span<const kernel::Ray> rays) const {
        const Buffer<kernel::Ray> queued(*device_, rays);
        const auto hits = zeros<kernel::Hit>(rays.size());
        const auto ties = zeros<kernel::Ties>(rays.size());
        const kernel::Pool pool{.hits = hits.data(), .ties = ties.data()};
        drain(kernel::ClosestHitQueue{scene_.view(), pool, queued.data(), nullptr, nullptr, false}, rays.size());
        return hits.download();
    }

    std::vector<ShadowFate> visibilities(const std::vector<kernel::Ray>& rays) const {
        using enum ShadowFate;
        std::vector<kernel::ShadowLoad> each;
        while (each.size() < rays.size()) each.push_back({glm::vec3(1), static_cast<uint32_t>(each.size())});
        const Buffer<kernel::Ray> queued(*device_, rays);
        const Buffer<kernel::ShadowLoad> loads(*device_, each);
        const auto light = zeros<kernel::Aligned4>(rays.size());
        const auto dimmed = zeros<uint32_t>(rays.size());
        const auto counters = zeros<kernel::Counters>(1);
        const auto nearest = zeros<kernel::Hit>(rays.size());
        const kernel::Pool pool{.hits = nearest.data(),
                                .shadows = {.rays = queued.data(), .loads = loads.data(), .attenuated = dimmed.data()},
                                .counters = counters.data()};
        drain(kernel::ShadowQueue{{.scene = scene_.view(), .results = light.data()}, pool}, rays.size());

        std::vector<ShadowFate> found;
        for (const kernel::Aligned4& brought : light.download()) found.push_back(brought.value.x > 0 ? clear : blocked);
        std::vector<uint32_t> indices = dimmed.download();
        indices.resize(counters.download().front().attenuated);
        for (const uint32_t index : indices) found[index] = attenuated;
        return found;
    }

    kernel::Hit closest_hit(const kernel::Ray& ray) const { return closest_hits({&ray, 1}).front(); }
    ShadowFate visibility(const kernel::Ray& ray) const { return visibilities({ray}).front(); }

    // For a scene on the host.
    kernel::Surface surface(const kernel::Ray& ray, const kernel::Hit& hit) const {
        return surface_at(scene_.view(), ray, hit);
    }
    glm::vec3 position(const kernel::Ray& ray, const kernel::Hit& hit) const { return surface(ray, hit).position; }

private:
    template <class Item>
    Buffer<Item> zeros(size_t count) const {
        Buffer<Item> buffer(*device_);
        buffer.resize(count);
        buffer.clear();
        return buffer;
    }

    void drain(const auto& queue, uint32_t size) const {
        const Buffer<uint32_t> queued(*device_, {&size, 1});
        const auto timing = zeros<kernel::Counters>(1);
        scene_.tracer().drain(queue, {queued.data(), size, timing.data()});
        device_->copy_when_done(&size, queued.data(), sizeof size);
    }

    std::shared_ptr<Device> device_ = host_device();
    ResidentScene scene_;
};

}  // namespace tintype::test
