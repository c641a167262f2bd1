#include "render/compile/caustic_lights.h"

#include "render/compile/cumulative.h"

namespace tintype {
namespace {

using namespace kernel;

/// A distant light is sharp if it is this many times brighter than the sky would be with its light spread all over.
constexpr float sharp_contrast = 1000;

/// For a light that has no surface of its own, that is `center`.
vec3 point_in_front(const LightRecord& light, vec3 center) {
    constexpr float margin = 1e-3f;
    if (light.kind == Lights::index_of<SphereLight>) {
        const Sphere ball = light.as<SphereLight>().ball;
        return ball.center + vec3(0, ball.radius * (1 + margin), 0);
    }
    if (light.kind != Lights::index_of<TriangleLight>) return center;
    const auto triangle = light.as<TriangleLight>();
    const auto& [a, b, c] = triangle.corners;
    return (a + b + c) / 3.0f + triangle.normal * (margin * std::sqrt(triangle.area) + 4 * triangle.clearance);
}

/// Returns null for lights that have no power.
CausticLight* add_source(LightData& lights, const LightList& list, uint32_t first, uint32_t end) {
    const auto first_share = static_cast<uint32_t>(lights.emitter_shares.size());
    lights.emitter_shares.resize(first_share + (end - first) + 1);
    const double power = accumulate_weights(std::span(list.powers).subspan(first, end - first),
                                            std::span(lights.emitter_shares).subspan(first_share));
    if (!(power > 0)) return nullptr;
    CausticLight& source = lights.sources.emplace_back();
    source = {.source = {first, end - first, first_share},
              .power = power,
              .radiance = far_away,
              .is_distant = first < lights.distant_count};
    if (source.is_distant) return &source;

    Bounds box;
    for (uint32_t i = first; i < end; ++i) {
        const LightBounds own = list.bounds_of(i);
        box.include(own.lower);
        box.include(own.upper);
    }
    source.bounds = {box.center(), static_cast<float>(box.radius())};
    source.in_front = point_in_front(list.records[first], source.bounds.center);
    return &source;
}

void describe_single_light(CausticLight& source, const LightRecord& light, const LightData& lights) {
    source.is_sharp = true;
    if (light.kind == Lights::index_of<EnvironmentLight>) {
        const EnvironmentLevels& levels = lights.environment.levels;
        source.radiance = static_cast<float>(levels.peak * lights.environment_strength);
        source.is_sharp = levels.peak > sharp_contrast * levels.mean;
    } else if (light.kind == Lights::index_of<Sun> && light.as<Sun>().cone_height > 0) {
        const Sun sun = light.as<Sun>();
        source.radiance = luminance(sun.total) * pdf_cone(sun.cone_height);
        source.is_sharp = sun.cone_height * sharp_contrast < 2;
    }
}

}  // namespace

// The lights of objects come last in the list, in the objects' order.
void list_caustic_lights(LightData& lights, const LightList& list, const SceneView& scene,
                         std::span<const ObjectRecord> objects) {
    auto end = static_cast<uint32_t>(list.records.size());
    for (size_t i = objects.size(); i-- > 0;) {
        const uint32_t first = objects[i].first_light;
        if (first == none) continue;
        const TexturedValue& emission = scene.materials[objects[i].material].emission;
        CausticLight* source = add_source(lights, list, first, end);
        if (source != nullptr && objects[i].is(ObjectFlags::sphere) && objects[i].inside_out)
            source->in_front = source->bounds.center;
        if (source != nullptr && emission.texture == none) source->radiance = luminance(emission.factor);
        end = first;
    }
    for (uint32_t i = 0; i < end; ++i) {
        if (CausticLight* source = add_source(lights, list, i, i + 1))
            describe_single_light(*source, list.records[i], lights);
    }
}

}  // namespace tintype
