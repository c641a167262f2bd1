#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "kernel/models.h"

// One sample's path, told vertex by vertex. Positions are in the Scene's coordinates.

namespace tintype {

/// What a path does at a vertex.
enum class PathEvent : uint8_t {
    reflected,    // by a matte or rough surface
    mirrored,     // by a specular one
    transmitted,  // through a matte or rough surface
    refracted,    // through a specular one
    passed,       // straight through a pane or the boundary of a medium
    scattered,    // inside a medium; the last vertex may be one too
    escaped,      // it has left the scene, and what it gathers is the environment's or a sun's
    ended,        // absorbed, at the bounce limit, or by roulette
};

/// In a few words, such as "rough reflection".
const char* name_of(PathEvent event);

enum class LightSource : uint8_t { surface, point, distant };  // a spot is a point; suns and environments are distant

/// A ray from a vertex to a sampled light.
struct ShadowRay {
    LightSource source = LightSource::surface;
    glm::dvec3 direction{0};  // unit length, towards the light
    glm::dvec3 end{0};        // on the light, unless that is distant
    uint32_t object = none;   // the emitter, for a surface
    glm::vec3 light{0};       // what it adds to the sample; black if it is blocked
};

struct LightPathVertex {
    glm::dvec3 position{0};   // if `escaped`, where the last ray starts
    glm::dvec3 direction{0};  // of the ray that arrives, unit length
    PathEvent event = PathEvent::ended;
    uint32_t object = none, material = none;  // indices into the Scene's; `none` unless it is on a surface
    glm::vec3 throughput{1};                  // the path's weight as that ray sets out
    glm::vec3 emitted{0};                     // what the light found here adds to the sample
    glm::vec3 caustic{0};                     // and what the photons around here add
    std::optional<ShadowRay> shadow;
};

struct LightPath {
    uint64_t seed = 0;
    uint32_t sample = 0;
    uint32_t part = 0, parts = 1;  // of the paths that the sample is the mean of
    glm::vec3 value{0};     // the sum of what its vertices add; the pixel has this over its count and over `parts`
    uint64_t searched = 0;  // how many of the pixel's samples it is the brightest of
    glm::dvec3 start{0};    // on the lens
    std::vector<LightPathVertex> vertices;
};

}  // namespace tintype
