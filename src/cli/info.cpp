#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "render/compile/precision.h"
#include "render/memory_use.h"
#include "scene/geometry/measure.h"

namespace tintype::cli {
namespace {

/// What a scene does not say of itself.
struct Survey {
    uint64_t stored_triangles = 0, spheres = 0, emissive_objects = 0;
    Bounds bounds;
    MemoryUse memory;
    double load_seconds = 0;
};

Survey survey_of(const Scene& scene, glm::ivec2 resolution) {
    Survey survey{.bounds = bounds_of(scene), .memory = estimate_memory(scene, resolution)};
    for (const Mesh& mesh : scene.meshes) survey.stored_triangles += mesh.triangles.size();
    for (const Object& object : scene.objects) {
        if (object.mesh == unit_sphere) ++survey.spheres;
        if (!scene.materials[object.material].emission.is_zero()) ++survey.emissive_objects;
    }
    return survey;
}

Json as_json(const Camera& camera, glm::ivec2 resolution) {
    const bool perspective = camera.projection == Projection::perspective;
    return {
        {"name", camera.name},        {"projection", projection_names[static_cast<size_t>(camera.projection)]},
        {"eye", json_of(camera.eye)}, {"target", json_of(camera.target)},
        {"up", json_of(camera.up)},   {"fov", perspective ? Json(vertical_fov_degrees(camera, resolution)) : Json()}};
}

Json as_json(const OpenedScene& opened, const Survey& survey) {
    const Scene& scene = opened.scene;
    const Bounds& bounds = survey.bounds;
    const MemoryUse& memory = survey.memory;
    Json cameras = Json::array();
    for (const Camera& camera : scene.cameras) cameras.push_back(as_json(camera, opened.settings.resolution));
    Json animations = Json::array();
    for (const AnimationClip& clip : scene.clips)
        animations.push_back({{"name", clip.name}, {"seconds", clip.seconds}});
    return {{"scene", opened.name},
            {"triangles", count_triangles(scene)},
            {"points", count_points(scene)},
            {"stored_triangles", survey.stored_triangles},
            {"objects", scene.objects.size()},
            {"meshes", scene.meshes.size()},
            {"spheres", survey.spheres},
            {"materials", scene.materials.size()},
            {"images", scene.images.size()},
            {"media", scene.media.size()},
            {"emissive_objects", survey.emissive_objects},
            {"point_lights", scene.point_lights.size()},
            {"suns", scene.suns.size()},
            {"environment", scene.environment.has_value()},
            {"bounds", bounds.empty() ? Json() : Json{{"min", json_of(bounds.lower)}, {"max", json_of(bounds.upper)}}},
            {"cameras", cameras},
            {"variants", scene.variants},
            {"animations", animations},
            {"resolution", json_of(opened.settings.resolution)},
            {"saved_spp", opened.resumed ? Json(opened.resumed->samples) : Json()},
            {"memory_bytes",
             {{"total", memory.total()},
              {"geometry", memory.geometry},
              {"textures", memory.textures},
              {"lights", memory.lights},
              {"film", memory.film},
              {"paths", memory.paths}}},
            {"load_seconds", survey.load_seconds},
            {"warnings", opened.warnings}};
}

/// As --eye takes it. Adding zero turns -0 into 0.
std::string format_point(glm::dvec3 point) {
    return fmt::format("{:g},{:g},{:g}", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

std::string describe_environment(const std::optional<Environment>& environment) {
    if (!environment) return "none";
    const glm::ivec2 size = environment->image.size;
    return size.x == 0 ? "a constant colour" : fmt::format("an image of {}x{}", size.x, size.y);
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
                                 : std::string(projection_names[static_cast<size_t>(camera.projection)]);
    return fmt::format("{}eye {}  target {}  up {}  {}", name, format_point(camera.eye), format_point(camera.target),
                       format_point(camera.up), lens);
}

void print_table(const OpenedScene& opened, const Survey& survey) {
    const Scene& scene = opened.scene;
    const glm::ivec2 resolution = opened.settings.resolution;
    const auto print_row = row_printer(13);
    print_row("Scene", fmt::format("{}, loaded in {}", opened.name, format_duration(survey.load_seconds)));
    print_row("Triangles", fmt::format("{} drawn, {} stored", format_count(count_triangles(scene)),
                                       format_count(survey.stored_triangles)));
    if (const uint64_t points = count_points(scene); points > 0) print_row("Points", format_count(points));
    print_row("Objects", fmt::format("{} (spheres {}, distinct meshes {})", format_count(scene.objects.size()),
                                     format_count(survey.spheres), format_count(scene.meshes.size())));
    print_row("Materials", fmt::format("{} (images {}, media {})", format_count(scene.materials.size()),
                                       format_count(scene.images.size()), format_count(scene.media.size())));
    print_row("Lights",
              fmt::format("emissive objects {}, point and spot {}, suns {}", format_count(survey.emissive_objects),
                          format_count(scene.point_lights.size()), format_count(scene.suns.size())));
    print_row("Environment", describe_environment(scene.environment));
    print_row("Bounds", describe_bounds(survey.bounds));
    if (scene.cameras.empty()) print_row("Cameras", "none, so the view frames the bounds");
    for (size_t i = 0; i < scene.cameras.size(); ++i) {
        print_row(fmt::format("Camera {}", i), describe_camera(scene.cameras[i], resolution));
    }
    for (const std::string& variant : scene.variants) print_row("Variant", variant);
    for (size_t i = 0; i < scene.clips.size(); ++i) {
        const auto& [name, seconds] = scene.clips[i];
        print_row(fmt::format("Animation {}", i),
                  fmt::format("{}{:.4g} s", name.empty() ? "" : '"' + name + "\": ", seconds));
    }
    print_row("Resolution", fmt::format("{}x{}", resolution.x, resolution.y));
    if (opened.resumed) print_row("Saved", format_count(opened.resumed->samples) + " spp");
    print_row("GPU memory", "about " + list_figures(survey.memory));
    if (opened.warnings.empty()) print_row("Warnings", "none");
    for (const std::string& warning : opened.warnings) print_row("Warning", warning);
}

}  // namespace

int info_command(const Options& options) {
    const Stopwatch loading;
    OpenedScene opened = open_scene(options, Samples::left_on_disk);
    if (opened.closed && !opened.closed->has_scene) throw Error(opened.closed->reason);
    if (opened.closed) opened.warnings.push_back(describe(opened.closed->reason));
    Survey survey = survey_of(opened.scene, opened.settings.resolution);
    survey.load_seconds = loading.seconds();
    if (const std::optional<Problem> fault = extent_fault(survey.bounds)) {
        opened.warnings.push_back(describe({opened.name, "it cannot be rendered: " + fault->cause, fault->fix}));
    }
    options.json ? print_json(as_json(opened, survey)) : print_table(opened, survey);
    enforce_strict(opened.warnings, options.strict, opened.name);
    return exit_done;
}

}  // namespace tintype::cli
