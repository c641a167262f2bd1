#include "device/host/light_samples.h"

#include <span>
#include <utility>

#include "device/host/tuning.h"

namespace tintype {

using namespace kernel;

/// Takes every request down the light tree, a level at a time.
TT_TUNED void LightSamples::descend(const SceneView& scene, uint32_t count) {
    std::array<uint32_t, group_size> walking;
    uint32_t walkers = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const DiscreteSample group = choose_distant_light(scene, requests_[i].u.x);
        const bool is_distant = group.index < scene.distant_count;
        lights_[i] = is_distant ? group.index : 0;
        chances_[i] = is_distant ? scene.lights[group.index].chance : scene.tree_chance;
        rests_[i] = group.rest;
        walking[walkers] = i;
        walkers += is_distant ? 0 : 1;
    }
    while (true) {
        odds_.fill(-1);
        bool weighs = false;
        for (const uint32_t i : std::span(walking).first(std::exchange(walkers, 0))) {
            const LightNode& node = scene.light_tree[lights_[i]];
            lights_[i] = node.index;
            if (node.is_leaf) continue;
            walking[walkers++] = i;
            odds_[i] = node.odds();
            if (node.fixed_odds != 0) continue;
            weighs = true;
            for (const uint32_t child : {0, 1}) {
                const LightNode& own = scene.light_tree[node.index + child];
                children_[child].put(
                    i, {own.center, own.radius, own.axis, own.cos_spread, own.sin_spread, own.power, own.both_sides});
            }
        }
        if (walkers == 0) return;
        if (weighs) weigh_children(count);
        across_lanes(count, [&](int i) {
            const float odds = odds_[i];
            float rest = rests_[i];
            const bool second = takes_second(odds, rest), turns = odds >= 0;
            rests_[i] = turns ? rest : rests_[i];
            chances_[i] *= !turns ? 1 : second ? 1 - odds : odds;
            lights_[i] += turns && second ? 1 : 0;
        });
    }
}

/// Finds the odds that are not fixed, which are zero until then.
TT_TUNED void LightSamples::weigh_children(uint32_t count) {
    across_lanes(count, [&](int i) {
        const auto node = [](Node own) {
            return LightNode{own.center, own.radius, own.axis, own.cos_spread, own.sin_spread,
                             own.power,  0,          0,        false,          own.both_sides != 0};
        };
        const float weighed = odds_of_first(node(children_[0][i]), node(children_[1][i]), receivers_[i]);
        const float fixed = odds_[i];
        odds_[i] = fixed == 0 ? weighed : fixed;
        chances_[i] *= fixed == 0 && weighed < 0 ? 0.0f : 1.0f;
    });
}

TT_TUNED void LightSamples::sample_triangles(uint32_t count) {
    across_lanes(count, [&](int i) {
        Triangle own = triangles_[i];
        Emitter emitter = emitters_[i];
        TriangleLight light{own.corners,
                            {emitter.radiance, 0, emitter.both_sides != 0, false},
                            0,
                            own.normal,
                            own.area,
                            own.clearance,
                            own.nearby_squared};
        vec3 u = numbers_for_point(requests_[i].u, rests_[i], chances_[i]);
        LightSample sample = light.sample({}, receivers_[i], u).given(chances_[i]);
        if (kinds_[i] == Lights::index_of<TriangleLight>)
            found_.put(i, {sample.to_light, sample.weight, sample.pdf, sample.end});
    });
}

TT_TUNED void LightSamples::sample_spheres(uint32_t count) {
    across_lanes(count, [&](int i) {
        Sphere own = spheres_[i];
        Emitter emitter = emitters_[i];
        SphereLight light{
            own.ball, {emitter.radiance, 0, emitter.both_sides != 0, false}, own.facing, own.more_clearance};
        vec3 u = numbers_for_point(requests_[i].u, rests_[i], chances_[i]);
        LightSample sample = light.sample({}, receivers_[i], u).given(chances_[i]);
        if (kinds_[i] == Lights::index_of<SphereLight>)
            found_.put(i, {sample.to_light, sample.weight, sample.pdf, sample.end});
    });
}

/// Triangles and spheres without textures go across lanes, and any other light goes alone.
TT_TUNED void LightSamples::sample_chosen(const SceneView& scene, uint32_t count) {
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < count; ++i) {
        kinds_[i] = none;
        LightSample sample;
        if (chances_[i] > 0) {
            const LightRecord& record = scene.lights[lights_[i]];
            const auto put_aside = [&](const EmissiveSurface& surface) {
                if (surface.varies) return;
                emitters_.put(i, {surface.radiance, surface.both_sides});
                kinds_[i] = record.kind;
                kinds |= 1U << record.kind;
                distant_[i] = false;
                groups_[i] = record.group;
            };
            if (record.kind == Lights::index_of<TriangleLight>) {
                auto light = record.as<TriangleLight>();
                triangles_.put(i, {light.corners, light.normal, light.area, light.clearance, light.nearby_squared});
                put_aside(light.surface);
            } else if (record.kind == Lights::index_of<SphereLight>) {
                auto light = record.as<SphereLight>();
                spheres_.put(i, {light.ball, light.facing, light.more_clearance});
                put_aside(light.surface);
            }
            if (kinds_[i] != none) continue;
            sample = sample_chosen_light(scene, {lights_[i], chances_[i]}, receivers_[i],
                                         numbers_for_point(requests_[i].u, rests_[i], chances_[i]));
        }
        found_.put(i, {sample.to_light, sample.weight, sample.pdf, sample.end});
        distant_[i] = sample.distant;
        groups_[i] = sample.group;
    }
    if ((kinds & Lights::bits<TriangleLight>) != 0) sample_triangles(count);
    if ((kinds & Lights::bits<SphereLight>) != 0) sample_spheres(count);
}

TT_TUNED void LightSamples::find_receivers(uint32_t count) {
    across_lanes(count, [&](int i) {
        Request request = requests_[i];
        receivers_.put(i, receiver_at(request.position, {request.axis, request.level}));
    });
}

void LightSamples::take(const SceneView& scene) {
    const uint32_t count = std::exchange(count_, 0);
    if (scene.samples_lights) {
        find_receivers(count);
        descend(scene, count);
    } else {
        chances_.fill(0);
    }
    sample_chosen(scene, count);
}

}  // namespace tintype
