#include "import/pbrt/view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "import/spectra.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::pbrt {
namespace {

void check_type(const Entity& entity, std::initializer_list<std::string_view> known) {
    if (std::ranges::count(known, entity.type) == 0) throw entity.unknown_type(known);
}

bool differ(double a, double b) { return std::abs(a - b) > 2e-3 * std::abs(b); }

glm::ivec2 read_resolution(const Entity& film) {
    check_type(film, {"rgb", "gbuffer", "spectral"});
    film.ignore({"filename", "savefp16", "diagonal", "coordinatesystem", "nbuckets", "lambdamin", "lambdamax"});
    constexpr Range pixels{1, 65536};
    return {film.integer("xresolution", 1280, pixels), film.integer("yresolution", 720, pixels)};
}

uint32_t read_samples(const Entity& sampler) {
    check_type(sampler, {"zsobol", "paddedsobol", "sobol", "halton", "pmj02bn", "independent", "stratified"});
    sampler.ignore_rest();
    if (sampler.type != "stratified") return sampler.integer("pixelsamples", 16, {.least = 1});
    return sampler.integer("xsamples", 4, {1, 32768}) * sampler.integer("ysamples", 4, {1, 32768});
}

uint32_t read_bounces(const Entity& integrator, Warnings& warnings) {
    check_type(integrator, {"path", "volpath", "simplepath", "simplevolpath", "bdpt", "mlt", "sppm", "lightpath",
                            "randomwalk", "ambientocclusion"});
    if (integrator.type == "ambientocclusion") warnings.add(integrator.problem("is replaced by path tracing"));
    if (integrator.flag("regularize", false))
        warnings.add(integrator.problem("is not regularized: caustics stay sharp"));
    return integrator.integer("maxdepth", 5);
}

PixelFilter read_filter(const Entity& filter, Warnings& warnings) {
    check_type(filter, {"box", "triangle", "gaussian", "mitchell", "sinc"});
    const auto has_radius = [&](double radius, double pbrt_default) {
        return filter.number("xradius", pbrt_default) == radius && filter.number("yradius", pbrt_default) == radius;
    };
    if (filter.type == "box") {
        if (!has_radius(0.5, 0.5)) warnings.add(filter.problem("gets a radius of 0.5"));
        return PixelFilter::box;
    }
    if (filter.type == "triangle") {
        if (!has_radius(1, 2)) warnings.add(filter.problem("gets a radius of 1"));
        return PixelFilter::tent;
    }
    if (filter.type != "gaussian" || !has_radius(1.5, 1.5) || filter.number("sigma", 0.5) != 0.5) {
        warnings.add(filter.problem("becomes a Gaussian with a sigma of 0.5"));
    }
    return PixelFilter::gaussian;
}

/// The CIE's daylight locus, and below 4000 K, where it is not defined, a black body.
glm::dvec3 daylight_color(double kelvin) {
    if (kelvin < 4000) return blackbody_to_rgb(kelvin) / luminance_of(blackbody_to_rgb(kelvin));
    const double t = 1000 / (kelvin * 1.4388 / 1.438);
    const double x = t >= 1 / 7.0 ? ((-4.607 * t + 2.9678) * t + 0.09911) * t + 0.244063
                                  : ((-2.0064 * t + 1.9018) * t + 0.24748) * t + 0.23704;
    return chromaticity_to_rgb(x, (-3 * x + 2.87) * x - 0.275);
}

/// Half the image's height in pbrt's screen space, which by default spans [-1, 1] along the shorter axis.
double screen_half_height(const Entity& camera, double aspect, Warnings& warnings) {
    const double frame = camera.number("frameaspectratio", aspect, {.least = 1e-6});
    glm::dvec2 half = frame > 1 ? glm::dvec2(frame, 1) : glm::dvec2(1, 1 / frame), center(0);
    if (const std::span<const double> window = camera.numbers("screenwindow", 4); !window.empty()) {
        half = glm::dvec2(window[1] - window[0], window[3] - window[2]) / 2.0;
        center = glm::dvec2(window[0], window[2]) + half;
        if (!(half.x > 0 && half.y > 0)) {
            throw camera.find("screenwindow")->error("is empty", "give the left, right, bottom and top");
        }
    }
    if (differ(half.x, half.y * aspect) || glm::length(center) > 1e-3 * half.y) {
        warnings.add(camera.problem("has a shifted or stretched window, which is centred with square pixels"));
    }
    return half.y;
}

/// The world axis that a level camera is upright about, which gives the same picture and a natural orbit.
glm::dvec3 world_up(glm::dvec3 right, glm::dvec3 up) {
    glm::dvec3 best = up;
    double best_alignment = 0.01;
    for (const glm::dvec3 axis : std::array<glm::dvec3, 4>{{{0, 1, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, -1}}}) {
        if (std::abs(glm::dot(right, axis)) > 1e-6 || glm::dot(up, axis) <= best_alignment) continue;
        best = axis;
        best_alignment = glm::dot(up, axis);
    }
    return best;
}

/// The columns of `to_world` are the image's right and up, the view direction and the eye.
Camera place_camera(const glm::dmat4& to_world, const Scene& scene) {
    const glm::dvec3 right = glm::normalize(to_world[0]), up = glm::normalize(to_world[1]);
    const glm::dvec3 forward = glm::normalize(to_world[2]), eye = to_world[3];
    const Bounds bounds = bounds_of(scene);
    const double to_middle =
        bounds.empty() ? 1 : std::max(glm::dot(bounds.center() - eye, forward), bounds.radius() / 4);
    return {.name = "camera",
            .eye = eye,
            .target = eye + forward * std::max({to_middle, 1e-6 * glm::length(eye), 1e-9}),
            .up = world_up(right, up),
            .mirrored = glm::dot(glm::cross(forward, up), right) < 0};
}

/// Each number is in range by itself, but a window and a scale multiply them.
void check_view(const Camera& camera, const Entity& entity) {
    const bool has_angle = camera.fov_degrees >= 1e-7 && camera.fov_degrees <= 179.999;
    const bool has_extent =
        camera.orthographic_extent >= 1 / max_coordinate && camera.orthographic_extent <= max_coordinate;
    if (has_angle && has_extent && camera.aperture_radius <= max_coordinate) return;
    throw Error(entity.problem("has a view that is too wide or too narrow",
                               R"(check its "screenwindow", its lens and its transform's scale)"));
}

}  // namespace

SettingChoices read_hints(const Description& description, Warnings& warnings) {
    SettingChoices hints;
    hints.set(&Settings::resolution, read_resolution(description.film));
    if (description.sampler) hints.set(&Settings::samples, read_samples(*description.sampler));
    hints.set(&Settings::max_bounces, read_bounces(description.integrator, warnings));
    hints.set(&Settings::filter, read_filter(description.filter, warnings));
    hints.set(&Settings::repair_normals, false);
    return hints;
}

glm::dvec3 film_gain(const Description& description, Warnings& warnings) {
    const Entity &film = description.film, &camera = description.camera;
    const double seconds = std::abs(camera.number("shutterclose", 1) - camera.number("shutteropen", 0));
    glm::dvec3 gain(seconds * film.number("iso", 100, not_negative) / 100);
    if (gain.x == 0) {
        warnings.add((seconds == 0 ? camera : film)
                         .problem("lets in no light, so the picture is black",
                                  R"(raise "iso", or make "shutterclose" later than "shutteropen")"));
    }
    if (film.text("sensor", "cie1931") != "cie1931") warnings.add(film.problem("gets the CIE observer as its sensor"));
    if (const double kelvin = film.number("whitebalance", 0, not_negative); kelvin > 0) {
        warnings.add(film.problem("is white-balanced by tinting the lights"));
        gain /= daylight_color(std::max(kelvin, 2200.0));  // redder whites have no blue in Rec. 709
    }
    film.warn_of_unused(warnings);
    return gain;
}

Camera read_camera(const Entity& entity, const Context& context) {
    check_type(entity, {"perspective", "orthographic", "realistic", "spherical"});
    check_transform(entity.transform, entity.where.text());
    const glm::dmat4 to_world = glm::inverse(entity.transform);
    check_transform(to_world, entity.where.text());
    const glm::dvec3 scale(glm::length(to_world[0]), glm::length(to_world[1]), glm::length(to_world[2]));
    const double volume = std::abs(glm::determinant(glm::dmat3(to_world)));
    if (differ(scale.x, scale.y) || differ(volume, scale.x * scale.y * scale.z)) {
        context.warnings.add(entity.problem("has a transform that stretches the image, which is left out"));
    }

    Camera camera = place_camera(to_world, context.scene);
    if (entity.type == "realistic" || entity.type == "spherical") {
        context.warnings.add(entity.problem("becomes a pinhole perspective camera"));
        camera.fov_axis = FovAxis::diagonal;
        camera.fov_degrees = entity.type == "realistic" ? 38.6 : 120;  // a 50 mm lens on pbrt's default film
        return camera;
    }

    const glm::dvec2 size = context.scene.hints->resolution;
    const double half_height = screen_half_height(entity, size.x / size.y, context.warnings) * scale.y;
    const double half_shorter = half_height * std::min(size.x / size.y, 1.0);
    camera.fov_axis = FovAxis::shorter;
    if (entity.type == "orthographic") {
        camera.projection = Projection::orthographic;
        camera.orthographic_extent = 2 * half_shorter;
    } else {
        const double tangent = std::tan(glm::radians(entity.number("fov", 90, {1e-6, 179.99})) / 2);
        camera.fov_degrees = glm::degrees(2 * std::atan(tangent * half_shorter / scale.z));
    }
    camera.aperture_radius = entity.number("lensradius", 0, {0, max_coordinate}) * scale.y;
    check_view(camera, entity);
    entity.ignore({"focaldistance"});
    if (camera.aperture_radius > 0) {
        camera.focus_distance = std::min(entity.number("focaldistance", 1e6, {.least = 1e-9}) * scale.z, 1e15);
    }
    entity.warn_of_unused(context.warnings);
    return camera;
}

}  // namespace tintype::pbrt
