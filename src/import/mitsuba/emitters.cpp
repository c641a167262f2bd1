#include "import/mitsuba/emitters.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "import/environment_file.h"
#include "import/mitsuba/values.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::mitsuba {
namespace {

/// Mitsuba puts a map's first and last rows on the poles, and ours lie half a texel from them. Sampling each gap
/// between its rows at evenly spaced midpoints keeps the total light, and the error falls with the number of samples. A
/// map that is already tall is kept, because its rows are then out of place by less than a tenth of a degree.
FloatImage centre_rows(FloatImage map) {
    constexpr int enough_rows = 1000, most_texels = 1 << 22;
    const int gaps = map.size.y - 1;
    if (gaps == 0 || gaps >= enough_rows) return map;
    const int per_gap = std::max(1, std::min((enough_rows + gaps - 1) / gaps, most_texels / map.size.x / gaps));

    FloatImage centred({map.size.x, gaps * per_gap});
    for (int y = 0; y < centred.size.y; ++y) {
        const int above = y / per_gap;
        const float along = (y % per_gap + 0.5f) / per_gap;
        for (int x = 0; x < map.size.x; ++x) centred.at(x, y) = glm::mix(map.at(x, above), map.at(x, above + 1), along);
    }
    return centred;
}

glm::dvec3 read_direction(const Plugin& emitter, std::string_view name, glm::dvec3 fallback) {
    const glm::dvec3 direction = emitter.vector(name).value_or(fallback);
    const double length = glm::length(direction);
    if (!(length > 0 && std::isfinite(length))) emitter.fail(fmt::format("\"{}\" points nowhere", name));
    return direction / length;
}

class EmitterReader {
public:
    EmitterReader(const Plugin& emitter, Scene& scene, TextureReader& textures, Warnings& warnings)
        : emitter_(emitter), scene_(scene), textures_(textures), warnings_(warnings) {}

    void add_to_scene() {
        const std::string& type = emitter_.type;
        emitter_.ignore({"sampling_weight", "mis_compensation"});
        emitter_.children("medium");  // matters only to paths that start at the light

        if (type == "point") {
            scene_.point_lights.push_back(point());
        } else if (type == "spot") {
            scene_.point_lights.push_back(spot());
        } else if (type == "directional") {
            const glm::dvec3 direction = read_direction(emitter_, "direction", emitter_.to_world()[2]);
            scene_.suns.push_back({.name = name(), .to_sun = -direction, .irradiance = light("irradiance")});
        } else if (type == "constant") {
            set_environment({.radiance = light("radiance")});
        } else if (type == "envmap") {
            set_environment(environment_map());
        } else if (type == "sunsky" || type == "timed_sunsky" || type == "sun" || type == "sky") {
            add_daylight();
        } else if (type == "projector") {
            scene_.point_lights.push_back(projector());
        } else if (type == "area" || type == "directionalarea") {
            emitter_.fail("an area light needs a shape", "move it inside a <shape>");
        } else {
            emitter_.replace("it is left out", warnings_);
        }
    }

private:
    std::string name() const { return emitter_.id.empty() ? emitter_.type : emitter_.id; }
    glm::vec3 light(std::string_view quantity) {
        return textures_.read_constant(emitter_, quantity, Quantity::light, 1);
    }
    float scale(std::string_view factor) const { return emitter_.number(factor, non_negative).value_or(1); }

    PointLight point() {
        const glm::dvec3 position = emitter_.vector("position").value_or(emitter_.to_world()[3]);
        if (!(glm::length(position) <= max_coordinate)) emitter_.fail("the light is too far away");
        return {.name = name(), .position = position, .intensity = light("intensity")};
    }

    PointLight cone(double inner_degrees, double outer_degrees) {
        PointLight lamp = point();
        const glm::dmat3 axes(emitter_.to_world());
        lamp.cone = SpotCone{.direction = glm::normalize(axes[2]),
                             .inner_angle = static_cast<float>(glm::radians(inner_degrees)),
                             .outer_angle = static_cast<float>(glm::radians(outer_degrees)),
                             .falloff = SpotFalloff::angle_linear};
        if (!keeps_angles(emitter_.to_world())) {  // the angles are measured before the transform
            lamp.cone->warp = axes_around(lamp.cone->direction) * glm::inverse(axes) * glm::length(axes[2]);
            warnings_.note(Correction::mitsuba_stretched_spot);
        }
        return lamp;
    }

    PointLight spot() {
        const double cutoff = emitter_.number("cutoff_angle", {1e-6, 180}).value_or(20);
        return cone(std::min(emitter_.number("beam_width", {0, 180}).value_or(0.75 * cutoff), cutoff), cutoff);
    }

    PointLight projector() {
        emitter_.replace("a spot light without the picture is used", warnings_);
        const double half_angle = emitter_.number("fov", {1e-6, 180}).value_or(40) / 2;
        PointLight lamp = cone(half_angle, half_angle);
        lamp.intensity = scale("scale") * textures_.read(emitter_, "irradiance", Quantity::light, 1).factor;
        return lamp;
    }

    Environment environment_map() {
        // Mitsuba has -z at the map's edges, and we have it in the middle.
        const glm::dmat3 half_turn(-1, 0, 0, 0, 1, 0, 0, 0, -1);
        Environment environment{.radiance = glm::vec3(scale("scale")),
                                .to_world = orthonormal(glm::dmat3(emitter_.to_world())) * half_turn};
        const std::string written = emitter_.filename();
        const auto file = locate_along(*emitter_.folders, written, emitter_.where, scene_, warnings_);
        if (!file) {
            warnings_.add({emitter_.where,
                           fmt::format("the environment map \"{}\" is missing; the sky is white", written),
                           "put it beside the scene or correct the name"});
            return environment;
        }
        environment.image = centre_rows(read_environment_image(*file, warnings_));
        return environment;
    }

    /// The colours are what Mitsuba's model gives with its defaults and the sun 45 degrees high.
    void add_daylight() {
        emitter_.replace("a sun and an even blue sky are used", warnings_);
        if (emitter_.type != "sun") {
            set_environment({.radiance = scale("scale") * scale("sky_scale") * glm::vec3(0.052f, 0.081f, 0.135f)});
        }
        if (emitter_.type == "sky") return;
        const glm::dvec3 to_sun = read_direction(emitter_, "sun_direction", {0.05, 0.69, 0.72});
        scene_.suns.push_back({.name = name(),
                               .to_sun = glm::normalize(glm::dmat3(emitter_.to_world()) * to_sun),
                               .irradiance = scale("scale") * scale("sun_scale") * glm::vec3(1.46f, 1.2f, 0.89f),
                               .angular_radius = glm::radians(0.268f)});
    }

    void set_environment(Environment environment) {
        if (scene_.environment) emitter_.fail("this is the scene's second environment", "keep one");
        scene_.environment = std::move(environment);
    }

    const Plugin& emitter_;
    Scene& scene_;
    TextureReader& textures_;
    Warnings& warnings_;
};

}  // namespace

void add_emitter(const Plugin& emitter, Scene& scene, TextureReader& textures, Warnings& warnings) {
    EmitterReader(emitter, scene, textures, warnings).add_to_scene();
}

}  // namespace tintype::mitsuba
