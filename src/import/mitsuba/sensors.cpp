#include "import/mitsuba/sensors.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "import/mitsuba/element.h"
#include "import/mitsuba/values.h"
#include "scene/geometry/measure.h"

namespace tintype::mitsuba {
namespace {

constexpr Range film_side{1, 32768};
constexpr double default_far_clip = 1e4;

struct Film {
    glm::ivec2 size{768, 576};
    PixelFilter filter = PixelFilter::gaussian;
};

PixelFilter read_filter(const Plugin* filter, Warnings& warnings) {
    if (filter == nullptr || filter->type == "gaussian") return PixelFilter::gaussian;
    if (filter->type == "box") return PixelFilter::box;
    if (filter->type == "tent") return PixelFilter::tent;
    filter->replace("a Gaussian is used", warnings);
    return PixelFilter::gaussian;
}

Film read_film(const Plugin* film, Warnings& warnings) {
    const Film standard;
    if (film == nullptr) return standard;
    film->ignore({"file_format", "pixel_format", "component_format", "sample_border", "compensate", "banner",
                  "high_quality_edges", "attach_log"});
    return {.size = {film->integer("width", film_side).value_or(standard.size.x),
                     film->integer("height", film_side).value_or(standard.size.y)},
            .filter = read_filter(film->child("rfilter"), warnings)};
}

std::optional<uint32_t> read_sample_count(const Plugin* sampler) {
    if (sampler == nullptr) return std::nullopt;
    sampler->ignore({"seed", "jitter", "strength", "scramble", "dimension"});
    return sampler->integer("sample_count", {1, 0x7fffffff});
}

FovAxis read_fov_axis(const Plugin& sensor) {
    const std::string_view axis = sensor.keyword("fov_axis", {"x", "y", "diagonal", "smaller", "larger"});
    if (axis == "x") return FovAxis::horizontal;
    if (axis == "y") return FovAxis::vertical;
    if (axis == "diagonal") return FovAxis::diagonal;
    return axis == "smaller" ? FovAxis::shorter : FovAxis::longer;
}

/// "50mm", or a number.
double read_focal_length(const Plugin& sensor) {
    const Property* property = sensor.find("focal_length");
    if (property == nullptr || !property->as<std::string>())
        return sensor.number("focal_length", {1e-3, 1e9}).value_or(50);
    const std::vector<double> numbers = parse_numbers(*property->as<std::string>(), "m", property->where);
    if (numbers.size() != 1 || numbers[0] < 1e-3 || numbers[0] > 1e9)
        property->fail("is not a length", "write it as 50mm");
    return numbers[0];
}

void read_perspective(const Plugin& sensor, Camera& camera) {
    camera.fov_axis = read_fov_axis(sensor);
    if (const std::optional<double> fov = sensor.number("fov", {1e-6, 179.999})) {
        camera.fov_degrees = *fov;
    } else {  // the lens is on a 36 by 24 mm frame, whose diagonal becomes the film's
        camera.fov_axis = FovAxis::diagonal;
        camera.fov_degrees = glm::degrees(2 * std::atan(std::hypot(36.0, 24.0) / 2 / read_focal_length(sensor)));
    }
    for (const char* shift : {"principal_point_offset_x", "principal_point_offset_y"}) {
        const Property* property = sensor.find(shift);
        if (property != nullptr) property->used = sensor.number(shift) == 0;  // exporters write them even when zero
    }
    if (sensor.type != "thinlens") return;
    camera.aperture_radius = sensor.number("aperture_radius", non_negative).value_or(0);
    camera.focus_distance = sensor.number("focus_distance", positive).value_or(default_far_clip);
}

/// The image spans -1 to 1 along x before the transform, whose scale applies to the near plane too.
void read_orthographic(const Plugin& sensor, Camera& camera, Warnings& warnings) {
    const glm::dmat4 to_world = sensor.to_world();
    camera.projection = Projection::orthographic;
    camera.fov_axis = FovAxis::horizontal;
    camera.orthographic_extent = 2 * glm::length(to_world[0]);
    camera.near_clip *= glm::length(to_world[2]);
    if (std::abs(glm::length(to_world[1]) / glm::length(to_world[0]) - 1) > 1e-3) {
        warnings.add({sensor.where, "pixels are square, so the sensor's scale along x is used along y too"});
    }
}

Camera read_camera(const Plugin& sensor, const Bounds& bounds, Warnings& warnings) {
    const glm::dmat4 to_world = sensor.to_world();
    const glm::dvec3 eye = to_world[3], forward = glm::normalize(to_world[2]);

    // The file gives only a direction. A target level with the scene's middle makes a good pivot.
    const double depth = glm::dot(bounds.center() - eye, forward), radius = bounds.empty() ? 1 : bounds.radius();
    const double distance = std::max({depth, radius / 4, 1e-6 * glm::length(eye), 1e-9});
    Camera camera{.name = sensor.id,
                  .eye = eye,
                  .target = eye + distance * forward,
                  .up = glm::normalize(to_world[1]),
                  .mirrored = glm::determinant(to_world) < 0,
                  .near_clip = sensor.number("near_clip", non_negative).value_or(0.01)};
    sensor.ignore({"shutter_open", "shutter_close", "focus_distance"});

    if (sensor.type == "orthographic") {
        read_orthographic(sensor, camera, warnings);
    } else {
        if (sensor.type != "perspective" && sensor.type != "thinlens") sensor.replace("a pinhole is used", warnings);
        read_perspective(sensor, camera);
        if (!keeps_angles(to_world, 1e-2))  // exporters round a matrix to as few as three decimals
            warnings.add({sensor.where, "the sensor's transform stretches the image, which is left out"});
    }
    if (const std::optional<double> far_clip = sensor.number("far_clip", positive);
        far_clip && *far_clip < depth + radius) {
        warnings.add({sensor.where, "\"far_clip\" is ignored, so whatever lies beyond it is seen"});
    }
    return camera;
}

}  // namespace

void add_sensors(const Plugin& root, Scene& scene, MediumReader& media, Warnings& warnings) {
    const Bounds bounds = bounds_of(scene);
    for (const Plugin* sensor : root.children("sensor")) {
        const Film film = read_film(sensor->child("film"), warnings);
        const std::optional<uint32_t> samples = read_sample_count(sensor->child("sampler"));
        const MediumId medium = media.read(sensor->child("medium"));
        if (scene.cameras.empty()) {
            scene.hints.set(&Settings::resolution, film.size);
            scene.hints.set(&Settings::filter, film.filter);
            scene.hints.set(&Settings::samples, samples);
            scene.camera_medium = medium;
        }
        scene.cameras.push_back(read_camera(*sensor, bounds, warnings));
        scene.cameras.back().aspect = aspect_of(film.size);
    }
}

}  // namespace tintype::mitsuba
