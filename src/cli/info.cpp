#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/open_scene.h"
#include "cli/reports.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "render/precision.h"

namespace tintype::cli {
namespace {

SceneReport examine(const OpenedScene& opened) {
    const Scene& scene = opened.scene;
    SceneReport report{.scene = opened.name,
                       .warnings = opened.warnings,
                       .triangles = count_triangles(scene),
                       .objects = scene.objects.size(),
                       .meshes = scene.meshes.size(),
                       .materials = scene.materials.size(),
                       .images = scene.images.size(),
                       .media = scene.media.size(),
                       .point_lights = scene.point_lights.size(),
                       .suns = scene.suns.size(),
                       .bounds = bounds_of(scene),
                       .cameras = scene.cameras,
                       .resolution = opened.settings.resolution,
                       .memory = estimate_memory(scene, opened.settings.resolution)};
    for (const Mesh& mesh : scene.meshes) report.stored_triangles += mesh.triangles.size();
    for (const Object& object : scene.objects) {
        if (object.mesh == unit_sphere) ++report.spheres;
        if (!scene.materials[object.material].emission.is_zero()) ++report.emissive_objects;
    }
    if (std::optional<Problem> fault = extent_fault(report.bounds)) {
        report.warnings.push_back(describe({opened.name, "it cannot be rendered: " + fault->cause, fault->fix}));
    }
    if (opened.resumed) report.saved_samples = opened.resumed->samples;
    if (scene.environment) report.environment = scene.environment->image.size;
    return report;
}

/// As --eye takes it. Adding zero turns -0 into 0.
std::string format_point(glm::dvec3 point) {
    return fmt::format("{:g},{:g},{:g}", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

std::string describe_environment(std::optional<glm::ivec2> size) {
    if (!size) return "none";
    return size->x == 0 ? "a constant colour" : fmt::format("an image of {}x{}", size->x, size->y);
}

std::string describe_bounds(const Bounds& bounds) {
    if (bounds.empty()) return "none";
    const glm::dvec3 size = bounds.upper - bounds.lower;
    return fmt::format("{} to {} ({:g} x {:g} x {:g})", format_point(bounds.lower), format_point(bounds.upper), size.x,
                       size.y, size.z);
}

std::string describe_camera(const Camera& camera, glm::ivec2 resolution) {
    const std::string name = camera.name.empty() ? "" : fmt::format("\"{}\": ", camera.name);
    const std::string lens = camera.projection == Projection::perspective
                                 ? fmt::format("fov {:.4g}", vertical_fov_degrees(camera, resolution))
                                 : "orthographic";
    return fmt::format("{}eye {}  target {}  up {}  {}", name, format_point(camera.eye), format_point(camera.target),
                       format_point(camera.up), lens);
}

std::string describe_memory(const MemoryUse& memory) {
    return fmt::format("about {} (geometry {}, textures {}, lights {}, film {}, paths {})",
                       format_bytes(memory.total()), format_bytes(memory.geometry), format_bytes(memory.textures),
                       format_bytes(memory.lights), format_bytes(memory.film), format_bytes(memory.paths));
}

void print_row(std::string_view label, std::string_view value) {
    print_result(fmt::format("{:<13}{}", label, printable(value)));
}

void print_table(const SceneReport& report) {
    print_row("Scene", fmt::format("{}, loaded in {}", report.scene, format_duration(report.load_seconds)));
    print_row("Triangles", fmt::format("{} drawn, {} stored", format_count(report.triangles),
                                       format_count(report.stored_triangles)));
    print_row("Objects", fmt::format("{} (spheres {}, distinct meshes {})", format_count(report.objects),
                                     format_count(report.spheres), format_count(report.meshes)));
    print_row("Materials", fmt::format("{} (images {}, media {})", format_count(report.materials),
                                       format_count(report.images), format_count(report.media)));
    print_row("Lights",
              fmt::format("emissive objects {}, point and spot {}, suns {}", format_count(report.emissive_objects),
                          format_count(report.point_lights), format_count(report.suns)));
    print_row("Environment", describe_environment(report.environment));
    print_row("Bounds", describe_bounds(report.bounds));
    if (report.cameras.empty()) print_row("Cameras", "none, so the view frames the bounds");
    for (size_t i = 0; i < report.cameras.size(); ++i) {
        print_row(fmt::format("Camera {}", i), describe_camera(report.cameras[i], report.resolution));
    }
    print_row("Resolution", fmt::format("{}x{}", report.resolution.x, report.resolution.y));
    if (report.saved_samples) print_row("Saved", format_count(*report.saved_samples) + " spp");
    print_row("GPU memory", describe_memory(report.memory));
    if (report.warnings.empty()) print_row("Warnings", "none");
    for (const std::string& warning : report.warnings) print_row("Warning", warning);
}

}  // namespace

int info_command(const Options& options) {
    const Stopwatch loading;
    const OpenedScene opened = open_scene(options, Samples::left_on_disk);
    SceneReport report = examine(opened);
    report.load_seconds = loading.seconds();

    if (options.json) {
        print_result(to_json(report));
    } else {
        print_table(report);
    }
    enforce_strict(report.warnings, options.strict, opened.name);
    return exit_done;
}

}  // namespace tintype::cli
