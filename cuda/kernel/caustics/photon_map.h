#pragma once

#include "kernel/camera.h"
#include "kernel/geometry/vertex.h"

// Where photons have landed, in a hashed grid. Each sample number has a pass of photons of its own, with a radius that
// shrinks as the number grows: Knaus and Zwicker, "Progressive Photon Mapping: A Probabilistic Approach" (2011).

namespace tintype::kernel {

/// One for each that is emitted. It lands once at most.
struct alignas(16) Photon {
    vec3 position;
    float room;  // it came in a straight line from at least this far away
    vec3 power;  // once it has landed
    uint32_t bounces : 22;
    uint32_t light_group : 8;
    uint32_t landed : 1;
    uint32_t on_veil : 1;  // see is_veil
    PackedDirection to_light, normal;
    uint32_t beam;
    float inverse_range;  // see PointSource
};

/// Photons in the order of their buckets.
struct alignas(16) PhotonSite {
    vec3 position;
    uint32_t photon;
};

struct alignas(8) Bucket {
    uint32_t first, end;  // among the sites
};

/// How far a photon spreads. That grows with the distance from the eye, as a pixel's footprint does, in levels that
/// each have a grid of their own.
struct PhotonRadii {
    /// A heavy photon, which would be a firefly, spreads over 32 times the area.
    static constexpr int heavy_levels = 5;

    vec3 eye;
    float per_distance;
    float nearest, farthest;         // distances are held between these
    float heavy_density = far_away;  // of a photon's luminous power over its radius squared

    struct Pass {
        float per_distance;
        float shift;  // of the levels, so that they change elsewhere in every pass

        TT_INLINE int level_at(float distance) const {
            return static_cast<int>(floorf(2 * log2f(distance * per_distance) + shift));
        }
        TT_INLINE float radius_of(int level, bool is_heavy) const {
            return exp2f((static_cast<float>(level + (is_heavy ? heavy_levels : 0)) + 0.5f - shift) / 2);
        }
    };

    /// Half of the samples take twice the radius, and the film measures the blur by what that changes. Even and odd
    /// samples take turns, in runs that grow with their numbers, since a run of Sobol samples is stratified by itself.
    TT_INLINE static bool is_wide(uint32_t sample) {
        return ((sample ^ sample >> (highest_bit(sample | 8) - 2)) & 1) != 0;
    }

    TT_INLINE float narrow_at(uint32_t sample) const {
        return per_distance * powf(static_cast<float>(sample >> 1) + 1, -1.0f / 6);
    }

    TT_INLINE Pass for_sample(uint32_t sample) const {
        return {narrow_at(sample) * (is_wide(sample) ? 2.0f : 1.0f), unit_float(reverse_bits(sample >> 1))};
    }

    TT_INLINE float held(float distance) const { return lesser(farthest, greater(nearest, distance)); }
    TT_INLINE float distance_to(vec3 position) const { return held(glm::distance(position, eye)); }
};

/// A cell is twice the radius across, so a photon's reach lies within eight of them.
struct GridCell {
    glm::ivec3 index;
    int level;
    bool is_heavy;

    TT_INLINE static glm::ivec3 index_at(vec3 position, float radius) {
        return glm::ivec3(glm::clamp(glm::floor(position * (0.5f / radius)), -1e9f, 1e9f));
    }

    /// The lowest six bits keep the cells of one search in different buckets, so that no photon is found twice.
    TT_INLINE uint32_t key() const {
        const glm::uvec3 at(index);
        const uint32_t grid = static_cast<uint32_t>(level) << 1 | (is_heavy ? 1 : 0);
        const uint32_t mixed = hash(at.x / 2 * 0x9e3779b1U + at.y / 2 * 0x85ebca77U + at.z / 2 * 0xc2b2ae3dU + grid);
        return mixed << 6 | (grid & 7) << 3 | (at.z & 1) << 2 | (at.y & 1) << 1 | (at.x & 1);
    }
};

/// The passes of one batch's samples.
struct PhotonMap {
    static constexpr uint32_t fewest_buckets = 64;

    PhotonRadii radii;
    uint32_t first_sample, photons_per_pass;
    uint32_t buckets_per_pass;  // a power of two
    const Photon* photons;
    const PhotonSite* sites;
    const Bucket* buckets;
    bool has_light, has_heavy;  // photons, in any of the passes

    TT_INLINE GridCell cell_of(uint32_t pass, const Photon& photon) const {
        const PhotonRadii::Pass own = radii.for_sample(first_sample + pass);
        const int level = own.level_at(radii.distance_to(photon.position));
        const bool is_heavy = luminance(photon.power) / static_cast<float>(photons_per_pass) >
                              radii.heavy_density * square(own.radius_of(level, false));
        return {GridCell::index_at(photon.position, own.radius_of(level, is_heavy)), level, is_heavy};
    }

    TT_INLINE uint32_t bucket_of(uint32_t pass, const GridCell& cell) const {
        return pass * buckets_per_pass + (cell.key() & (buckets_per_pass - 1));
    }

    /// Calls `visit(photon, density, radius)` for the pass's photons that reach `position`. The density is per unit
    /// area and per emitted photon, by Epanechnikov's kernel. Of a crowded bucket only some are taken, which `u`
    /// chooses, and those are weighted up.
    template <class Visit>
    TT_INLINE void for_each_near(uint32_t pass, vec3 position, float u, const Visit& visit) const {
        const PhotonRadii::Pass own = radii.for_sample(first_sample + pass);
        const float distance = glm::distance(position, radii.eye);
        for (int weight = has_light ? 0 : 1; weight < (has_heavy ? 2 : 1); ++weight) {
            const bool is_heavy = weight == 1;
            const float slack = (is_heavy ? 10.0f : 1.5f) * own.per_distance * distance;  // no photon reaches farther
            const int highest = own.level_at(radii.held(distance + slack));
            for (int level = own.level_at(radii.held(distance - slack)); level <= highest; ++level) {
                const float radius = own.radius_of(level, is_heavy);
                const glm::ivec3 corner = GridCell::index_at(position - radius, radius);
                for (int i = 0; i < 8; ++i) {
                    const GridCell cell{corner + glm::ivec3(i & 1, i >> 1 & 1, i >> 2), level, is_heavy};
                    for_each_in(buckets[bucket_of(pass, cell)], position, radius, u, visit);
                }
            }
        }
    }

    template <class Visit>
    TT_INLINE void for_each_in(Bucket bucket, vec3 position, float radius, float u, const Visit& visit) const {
        constexpr uint32_t most_per_bucket = 24;
        if (bucket.first == bucket.end) return;
        const uint32_t stride = 1 + (bucket.end - bucket.first) / most_per_bucket;
        const float times = static_cast<float>(stride), per_area = 1 / square(radius);
        const float peak = 2 / pi * per_area * times / static_cast<float>(photons_per_pass);
        for (uint32_t at = bucket.first + static_cast<uint32_t>(u * times); at < bucket.end; at += stride) {
            const PhotonSite site = sites[at];
            const float falloff = 1 - length_squared(site.position - position) * per_area;
            if (falloff > 0) visit(photons[site.photon], falloff * peak, radius);
        }
    }
};

struct LandedCounts {
    uint32_t all, heavy;
};

/// Fills in the sites and the buckets, which start empty, from the sorted keys.
struct IndexPhotons {
    const uint64_t* keys;
    uint32_t count;
    const Photon* photons;
    PhotonSite* sites;
    Bucket* buckets;

    TT_INLINE void operator()(uint32_t index) const {
        const auto photon = static_cast<uint32_t>(keys[index]), bucket = static_cast<uint32_t>(keys[index] >> 32);
        sites[index] = {photons[photon].position, photon};
        if (index == 0 || keys[index - 1] >> 32 != bucket) buckets[bucket].first = index;
        if (index + 1 == count || keys[index + 1] >> 32 != bucket) buckets[bucket].end = index + 1;
    }
};

}  // namespace tintype::kernel
