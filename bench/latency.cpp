// Times what a user of the viewer waits for: each kind of edit, the noise estimate and a cancellation.
//
//   build/bench/latency SCENE [DEVICE [TRACER]]
//
// The scene needs an emissive object. A GPU renders it at 1920x1080, and the CPU at a preview's size.

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/stopwatch.h"
#include "render/choose_tracer.h"
#include "session/open_scene.h"
#include "session/session.h"
#include "viewer/editing/editor.h"

namespace tintype {
namespace {

void first_pass(Renderer& renderer, const RenderSettings& settings) {
    renderer.restart(settings);
    Session(renderer).run({.samples = 1});
}

void time_edits(viewer::Editor& editor, Renderer& renderer, const RenderSettings& settings) {
    const auto time = [&](const char* what, const std::function<void()>& edit) {
        const Stopwatch stopwatch;
        edit();
        editor.finish_step();
        if (const auto update = editor.take_update()) update(renderer);
        const double updated = stopwatch.seconds();
        first_pass(renderer, settings);
        fmt::print("| {} | {:.1f} | {:.1f} |\n", what, 1000 * updated, 1000 * stopwatch.seconds());
    };
    const SceneParts& parts = editor.parts();
    const auto triangles = [&](const Object& object) {
        return object.mesh == unit_sphere ? 0 : parts.mesh_triangles.at(object.mesh);
    };
    const auto is_lamp = [&](const Object& object) { return emits(parts.materials[object.material]); };
    const uint32_t largest = std::ranges::max_element(parts.objects, {}, triangles) - parts.objects.begin();
    const uint32_t lamp = std::ranges::find_if(parts.objects, is_lamp) - parts.objects.begin();
    const MaterialId material = parts.objects.at(largest).material, glowing = parts.objects.at(lamp).material;
    const auto sky = std::make_shared<LoadedEnvironment>(
        LoadedEnvironment{.environment = Environment{.image = FloatImage({2048, 1024}, glm::vec4(0.75f))}});

    fmt::print("| Edit on {} | Update, ms | With the first pass, ms |\n| --- | --- | --- |\n", renderer.device().name);
    time("None", [] {});
    time("Colour", [&] { editor.edit_material(material, {.color = glm::vec3(0.8, 0.1, 0.1)}); });
    time("To rough glass",
         [&] { editor.edit_material(material, {.roughness = 0.3f, .transmission = 1, .ior = 1.4f}); });
    time("Opacity", [&] { editor.edit_material(material, {.opacity = 0.5f}); });
    time("The largest mesh starts to glow", [&] { editor.edit_material(material, {.emission_strength = 1}); });
    time("It stops", [&] { editor.edit_material(material, {}); });
    time("Its first move", [&] { editor.edit_object(largest, {.move = {0.1, 0, 0}}); });
    time("Its next move", [&] { editor.edit_object(largest, {.move = {0.2, 0, 0}, .rotation = {0, 40, 0}}); });
    time("Hiding an object", [&] { editor.toggle_visible({viewer::PartKind::object, 0}); });
    time("Showing it", [&] { editor.toggle_visible({viewer::PartKind::object, 0}); });
    time("A lamp's strength", [&] { editor.edit_material(glowing, {.emission_strength = 3}); });
    time("Moving a lamp", [&] { editor.edit_object(lamp, {.move = {0, -0.1, 0}}); });
    time("A 2048x1024 environment, once read", [&] { editor.edit_environment({sky}); });
    time("Its rotation", [&] { editor.edit_environment({sky, 40}); });
    time("Its strength", [&] { editor.edit_environment({sky, 40, 2}); });
}

double paths_per_second(Renderer& renderer, const RenderSettings& settings) {
    for (int run = 0; run < 2; ++run) {  // the first warms it up
        renderer.restart(settings);
        Session(renderer).run({.seconds = 0.5});
    }
    return static_cast<double>(renderer.progress().paths) / renderer.progress().seconds;
}

void time_responses(Renderer& renderer, const RenderSettings& settings) {
    double quickest_estimate = 1e9, longest_silence = 0;
    std::mutex mutex;
    renderer.restart(settings);
    for (uint32_t samples = 2; samples < 64; samples *= 2) {
        Stopwatch since_poll;
        Session(renderer).run({.samples = samples}, [&] {
            const std::scoped_lock lock(mutex);
            longest_silence = std::max(longest_silence, std::exchange(since_poll, {}).seconds());
            return false;
        });
        const Stopwatch estimating;
        renderer.noise();
        quickest_estimate = std::min(quickest_estimate, estimating.seconds());
    }
    fmt::print("The noise estimate takes {:.1f} ms, and a cancellation is seen within {:.1f} ms.\n",
               1000 * quickest_estimate, 1000 * longest_silence);
}

void run(const std::filesystem::path& file, const DeviceInfo& device) {
    OpenRequest request{.scene = file};
    request.settings.set(&Settings::resolution, device.cuda_index ? glm::ivec2(1920, 1080) : glm::ivec2(80, 45));
    request.settings.set(&Settings::max_bounces, 16);
    OpenedScene opened = open_scene(request);
    const std::unique_ptr<Renderer> renderer = start_renderer(opened, device);
    viewer::Editor editor(std::move(opened.scene), [] {});
    time_responses(*renderer, opened.settings);
    time_edits(editor, *renderer, opened.settings);
    editor.snapshot().use([&](const Scene& scene) {
        Renderer rebuilt(scene, device);
        fmt::print("It then renders at {:.0f}% of the speed of a new Renderer.\n",
                   100 * paths_per_second(*renderer, opened.settings) / paths_per_second(rebuilt, opened.settings));
    });
}

}  // namespace
}  // namespace tintype

int main(int count, char** arguments) try {
    if (count < 2) throw std::runtime_error("usage: latency SCENE [DEVICE [TRACER]]");
    const tintype::DeviceInfo device = tintype::choose_device(count > 2 ? arguments[2] : "auto");
    tintype::run(arguments[1], tintype::choose_tracer(count > 3 ? arguments[3] : "auto", device));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
