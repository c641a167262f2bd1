// Times the viewer from the last move of the camera until a denoised picture is ready to be drawn, without a window.
//
//   build/bench/denoising SCENE [DEVICE]

#include <fmt/core.h>

#include <algorithm>
#include <semaphore>

#include "viewer/inspection/inspector.h"

namespace tintype::viewer {
namespace {

constexpr int stops = 9, moves = 30;
constexpr double frame_seconds = 1.0 / 60;

void run(const fs::path& file, const DeviceInfo& device) {
    const glm::ivec2 size = device.cuda_index ? glm::ivec2(1920, 1080) : glm::ivec2(160, 90);
    std::counting_semaphore<> news(0);
    Workspace workspace(open_scene({.scene = file}), {.device = device, .resolution = size},
                        {.size = size, .framebuffer = size}, [&] { news.release(); });
    Inspector inspector(workspace);
    inspector.state.denoise = true;

    const auto run_until = [&](const auto& condition) {
        do {
            std::ignore = news.try_acquire_for(std::chrono::milliseconds(1));
            workspace.update();
            inspector.update();
            workspace.with_picture([](const Renderer&, const FilmStatus&) {});
            if (!inspector.state.denoise || workspace.status().activity == Activity::failed)
                throw std::runtime_error("nothing could be denoised");
        } while (!condition());
    };
    const auto picture = [&] {
        return workspace.status().current ? inspector.denoiser.picture_of(workspace.status().film) : nullptr;
    };
    run_until(picture);

    std::vector<double> waits;
    for (int stop = 0; stop < stops; ++stop) {
        Stopwatch since_move;
        for (int move = 0; move < moves; ++move) {
            run_until([&] { return since_move.seconds() >= frame_seconds; });
            orbit(workspace.state.rig, {stop % 2 == 0 ? 1e-4 : -1e-4, 0});
            since_move = {};
        }
        run_until(picture);
        waits.push_back(1000 * since_move.seconds());
    }
    std::ranges::sort(waits);
    fmt::print("At {}x{} the wait is {:.0f} ms (the median of {}, from {:.0f} to {:.0f}). {} takes {:.0f} ms of it.\n",
               size.x, size.y, waits[stops / 2], stops, waits.front(), waits.back(), picture()->denoiser,
               1000 * picture()->seconds);
}

}  // namespace
}  // namespace tintype::viewer

int main(int count, char** arguments) try {
    if (count < 2) throw std::runtime_error("usage: denoising SCENE [DEVICE]");
    tintype::viewer::run(arguments[1], tintype::choose_device(count > 2 ? arguments[2] : "auto"));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
