#pragma once

#include <gtest/gtest.h>

#include "viewer/fixtures.h"
#include "viewer/navigation/controls.h"

namespace tintype::viewer {

/// A workspace on the CPU with no window: the test stands in for the display.
class Windowless : public testing::Test {
protected:
    /// The image area is `area` screen coordinates, each of two pixels.
    void start(std::string_view scene, glm::ivec2 area = {40, 30}, ViewerOptions options = {.limits = {.samples = 4}}) {
        start_on(scratch.write("my scene.toml", scene), area, std::move(options));
    }

    void start_on(const std::filesystem::path& file, glm::ivec2 area, ViewerOptions options) {
        options.device = cpu_device();
        options.load = test::open_scene_file;
        const glm::ivec2 size = area + panels_size(1);
        const WindowMetrics window{.size = size, .framebuffer = 2 * size, .content_scale = 2};
        workspace.emplace(test::open_scene_file(file), options, window, [] {});
        workspace->state.saving.folder = scratch.path();
        controls.emplace(*workspace);
    }

    void frame() {
        workspace->update();
        workspace->with_picture([&](const Renderer&, const FilmStatus& film) { shown = film; });
    }

    bool run_until(const std::function<bool()>& condition) {
        return test::eventually([&] { return frame(), condition(); });
    }

    bool run_until(Activity activity) {
        return run_until([&] { return workspace->status().activity == activity; });
    }

    bool finish_loading() {
        return run_until([&] { return !workspace->loading(); }) && run_until(Activity::finished);
    }

    bool finish_saving() {
        return run_until([&] { return !workspace->saving() && !workspace->exporting(); });
    }

    void tap(int key, int modifiers = 0) {
        controls->press_key({.position = key, .symbol = key, .modifiers = modifiers}, 0);
        controls->release_key(key);
    }

    void drag(int button, glm::dvec2 from, glm::dvec2 to, int modifiers = 0) {
        controls->move_cursor(from);
        controls->press_button(button, modifiers, 0);
        controls->move_cursor(to);
        controls->release_button(button);
    }

    /// Whether `edit` makes a finished render start again.
    bool restarts(const std::function<void()>& edit) {
        EXPECT_TRUE(run_until(Activity::finished));
        const uint64_t serial = workspace->status().film.serial;
        edit();
        EXPECT_TRUE(run_until(Activity::finished));
        return workspace->status().film.serial != serial;
    }

    test::Scratch scratch;
    std::optional<Workspace> workspace;
    std::optional<Controls> controls;
    FilmStatus shown;
};

}  // namespace tintype::viewer
