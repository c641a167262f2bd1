#include "viewer/workspace/advice.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace tintype::viewer {

bool Advice::update() {
    const ViewerState& state = workspace_.state;
    if (std::exchange(region_, state.region) == state.region || !state.region) return false;
    if (is_finished(state.limits, workspace_.status().film)) {
        workspace_.tell("The render has reached its limit. Keep going, in the Render tab, gives the region more");
    } else if (state.limits.noise_percent) {
        workspace_.tell("The noise limit is for the whole image, so a region may never reach it");
    }
    return true;
}

void Advice::look_at(const Renderer& renderer, const FilmStatus& film) {
    constexpr int most_pixels = 1 << 22;
    constexpr float most_stops_off = 6;
    const ViewerState& state = workspace_.state;
    if (scene_seen_ == state.scene.name || workspace_.status().activity == Activity::preparing) return;
    scene_seen_ = state.scene.name;
    if (film.size().x * film.size().y > most_pixels) return;

    FloatImage picture(film.size());
    const std::optional<float> stops =
        renderer.resolve(film.size(), picture.pixels) ? exposure_for(picture) : std::nullopt;
    if (!stops || std::abs(*stops - state.look.exposure) < most_stops_off) return;
    const Backing backing = backing_of(state.scene.settings);
    if (backing.color && *stops > state.look.exposure) return;  // a black product on white is meant to be dark
    const char* extreme = *stops > state.look.exposure ? "dark" : "bright";
    if (exposure_given_ || state.scene.hints.has(&Settings::exposure) || state.scene.resumed) {
        workspace_.tell(fmt::format("This scene is very {}. Auto, in the View tab, exposes for it: about {:+.0f} stops",
                                    extreme, *stops));
    } else {
        workspace_.state.look.exposure = *stops;
        workspace_.tell(fmt::format("This scene is very {}, so it is shown at {:+.1f} stops", extreme, *stops));
    }
    workspace_.state.notice->expires += 10;
}

}  // namespace tintype::viewer
