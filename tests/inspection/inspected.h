#pragma once

#include <gmock/gmock.h>

#include "viewer/fixtures.h"
#include "viewer/inspection/inspector.h"
#include "viewer/navigation/controls.h"

namespace tintype::viewer {

/// In an image of 4:3, a matte ball in the middle and a lamp above to its left, under a dim sky.
inline constexpr std::string_view lamp_scene = R"(
version = 1
camera = { eye = [0, 0, 10], target = [0, 0, 0], fov = 20 }
environment = { color = 0.05 }
sphere = [
    { name = "ball", radius = 0.9, material = "clay" },
    { name = "lamp %s", position = [-1.6, 1.1, 0], radius = 0.5, material = "glow" },
]
[material]
clay = { type = "matte", color = [0.8, 0.4, 0.2] }
glow = { type = "matte", color = 0, emission = [8, 4, 2] }
)";

/// An Inspector with its Workspace and Controls, in a window without panels that the render fills.
class Inspected {
protected:
    static constexpr glm::ivec2 size{80, 60};
    static constexpr glm::ivec2 on_ball{34, 25}, on_lamp{12, 11}, on_sky{70, 50};

    void start(uint32_t samples, const DeviceInfo& device = cpu_device(), std::string_view scene = lamp_scene) {
        const ViewerOptions options{
            .device = device, .resolution = size, .limits = {.samples = samples}, .load = test::open_scene_file};
        workspace.emplace(test::open_scene_file(scratch.write("scene.toml", scene)), options,
                          WindowMetrics{.size = size, .framebuffer = size}, [] {});
        inspector.emplace(*workspace);
        controls.emplace(*workspace, &*inspector);
        controls->add_shortcuts({"Inspecting", inspector->shortcuts()});
    }

    /// One turn of the viewer's loop. Returns whether the Inspector wanted a frame.
    bool turn() {
        workspace->update();
        const bool changed = inspector->update();
        workspace->with_picture(show);
        return changed;
    }

    bool run_until(const std::function<bool()>& condition) {
        return test::eventually([&] { return turn(), condition(); });
    }

    bool finish() {
        return run_until([&] {
            const RenderStatus& status = workspace->status();
            return status.activity == Activity::finished && inspector->shown.film.serial == status.film.serial &&
                   inspector->shown.film.progress.paths == status.film.progress.paths;
        });
    }

    void tap(int key) {
        controls->press_key({.position = key, .symbol = key}, 0);
        controls->release_key(key);
    }

    void drag(glm::dvec2 from, glm::dvec2 to, int modifiers = 0) {
        controls->move_cursor(from);
        controls->press_button(0, modifiers, clock += 1);
        controls->move_cursor(to);
        controls->release_button(0);
    }

    void click(glm::dvec2 at) { drag(at, at); }

    Accumulation film() { return workspace->render().capture().get().accumulation; }

    test::Scratch scratch;
    std::optional<Workspace> workspace;
    std::optional<Inspector> inspector;
    std::optional<Controls> controls;
    double clock = 0;

    /// Stands in for the Display.
    std::function<void(const Renderer&, const FilmStatus&)> show = [this](const Renderer& renderer,
                                                                          const FilmStatus& shown) {
        inspector->shown.film = shown;
        inspector->read_hovered(renderer, shown);
    };
};

}  // namespace tintype::viewer
