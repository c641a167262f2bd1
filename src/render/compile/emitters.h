#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "render/compile/scene_data.h"

// The lights that emissive objects make.

namespace tintype {

/// Lights, each with the luminous power that decides its chance.
struct LightList {
    std::vector<kernel::LightRecord> records;
    std::vector<double> powers;

    template <class Light>
    void add(const Light& light, double power) {
        records.push_back(kernel::LightRecord::of(light));
        powers.push_back(power);
    }

    /// Of a light that is not distant.
    kernel::LightBounds bounds_of(size_t index) const {
        kernel::LightBounds bounds{};
        records[index].visit([&](const auto& light) {
            if constexpr (requires { light.bounds(); }) bounds = light.bounds();
        });
        return bounds;
    }
};

/// Adds a light for each of the object's triangles, or for its sphere.
void add_emissive_object(LightList& list, const kernel::SceneView& scene, uint32_t object, uint32_t triangles);

/// Stores the triangles of emissive meshes and their trees in `lights`, once for all their instances.
class SharedEmitters {
public:
    SharedEmitters(const kernel::SceneView& scene, LightData& lights) : scene_(scene), lights_(lights) {}

    /// How many triangles it would have to store for this instance, beyond those that it has.
    size_t cost_of(uint32_t object, uint32_t triangles) const;

    /// Adds one light, for the whole instance.
    void add_instance(LightList& list, uint32_t object, uint32_t triangles);

private:
    /// The first triangle, whether it is inside out, whether it shines both ways, and the textures of its emission and
    /// its opacity.
    using Key = std::tuple<uint32_t, bool, bool, uint32_t, uint32_t>;

    struct Emitter {
        uint32_t first_triangle = 0;
        uint32_t root = none;  // if it has any power
        float strength = 1;    // of the instance that its triangles were weighed for
    };

    Key key_of(uint32_t object) const;
    Emitter store(uint32_t object, uint32_t triangles);

    const kernel::SceneView& scene_;
    LightData& lights_;
    std::map<Key, Emitter> emitters_;
};

}  // namespace tintype
