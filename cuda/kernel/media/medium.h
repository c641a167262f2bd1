#pragma once

#include "kernel/records.h"

namespace tintype::kernel {

/// The media and solids that a path is inside, the last that it entered in the lowest 16 bits. Entering a fifth forgets
/// the first.
struct MediumStack {
    static constexpr uint16_t vacuum = 1;  // 0 is an empty place, medium m is m + 2, and the solids follow the media
    static constexpr uint32_t max_media = 0xfffe;

    uint64_t entries = 0;

    TT_INLINE static uint16_t entry_for(uint32_t medium) { return static_cast<uint16_t>(medium + 2); }

    /// The entry of the solid that fills the space, or 0. Schmidt and Budge, "Simple Nested Dielectrics in Ray Traced
    /// Images" (2002).
    TT_INLINE uint32_t solid(const SceneView& scene) const {
        uint32_t highest = 0;
        for (int shift = 0; shift < 64; shift += 16)
            highest = glm::max(highest, static_cast<uint32_t>(entries >> shift & 0xffff));
        return highest >= scene.first_solid ? highest : 0;
    }

    /// An index into SceneView::media, or `none`.
    TT_INLINE uint32_t medium(const SceneView& scene) const {
        const auto top = static_cast<uint32_t>(entries & 0xffff);
        if (top <= vacuum) return none;
        return top < scene.first_solid ? top - 2 : scene.solids[solid(scene) - scene.first_solid].medium;
    }

    TT_INLINE MediumStack entered(uint16_t entry) const { return {entries << 16 | entry}; }

    /// Overlapping objects may be left in any order.
    TT_INLINE MediumStack left(uint16_t entry) const {
        for (int shift = 0; shift < 64; shift += 16) {
            const uint64_t inner = (uint64_t{1} << shift) - 1;
            if ((entries >> shift & 0xffff) == entry) return {(entries & inner) | (entries >> 16 & ~inner)};
        }
        return *this;
    }
};

/// The media of a path that arrived on one side of an object and leaves on the same or the other.
TT_INLINE MediumStack media_after(MediumStack media, const ObjectRecord& object, bool from_front, bool to_front) {
    if (!object.bounds_media) return media;
    if (object.names_outside) return {to_front ? object.outside : object.inside};
    if (from_front == to_front) return media;
    return from_front ? media.entered(object.inside) : media.left(object.inside);
}

/// What lies against the outside of a surface.
struct Surroundings {
    float ior = 1;
    bool hide_it = false;  // it is inside a solid that outranks its own, so it divides nothing
};

/// `outside` are the media in front of the object's surface.
TT_INLINE Surroundings surroundings_of(const SceneView& scene, const ObjectRecord& object, MediumStack outside) {
    if (!object.bounds_media || object.inside < scene.first_solid) return {};
    const uint32_t host = outside.solid(scene);
    return host == 0 ? Surroundings{} : Surroundings{scene.solids[host - scene.first_solid].ior, host >= object.inside};
}

/// Null in a vacuum. A ray that `escapes` the scene from inside a bounded medium has slipped through a hole in its
/// surface, and is outside after all.
TT_INLINE const MediumRecord* medium_along(const SceneView& scene, MediumStack media, bool escapes) {
    const uint32_t index = media.medium(scene);
    if (index == none) return nullptr;
    const MediumRecord* medium = scene.media + index;
    return escapes && !medium->may_be_endless ? nullptr : medium;
}

TT_INLINE vec3 transmittance(const MediumRecord& medium, float distance) {
    return glm::exp(-medium.extinction * distance);
}

struct FlightSample {
    vec3 weight;
    float distance;
    bool scattered;  // otherwise the path reaches the end
};

/// Samples how far light flies. The colour channel that decides is chosen by what the path still carries, and the
/// density is that of all three: Chiang, Kutz and Burley, "Practical and Controllable Subsurface Scattering" (2016).
TT_INLINE FlightSample sample_flight(const MediumRecord& medium, float length, vec3 throughput, vec2 u) {
    if (is_black(medium.scattering)) return {transmittance(medium, length), length, false};
    const vec3 chances = throughput / (throughput.x + throughput.y + throughput.z);
    const float extinction = u.y < chances.x       ? medium.extinction.x
                             : u.y < 1 - chances.z ? medium.extinction.y
                                                   : medium.extinction.z;
    const float depth = greater(0, -logf(1 - u.x));
    const bool scattered = depth < extinction * length;
    const float distance = scattered ? depth / extinction : length;
    const vec3 surviving = transmittance(medium, distance);
    const float pdf = glm::dot(chances, scattered ? medium.extinction * surviving : surviving);
    if (!(pdf > 0)) return {vec3(0), distance, false};
    return {(scattered ? medium.scattering * surviving : surviving) / pdf, distance, scattered};
}

}  // namespace tintype::kernel
