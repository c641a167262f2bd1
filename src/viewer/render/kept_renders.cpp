#include "viewer/render/kept_renders.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "render/memory_use.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

uint64_t bytes_of_samples(const KeptRender& render) {
    const glm::ivec2 size = render.film.full_size;
    const bool has_blur = render.film.noise && render.film.noise->blur_percent > 0;
    return render.film.layers.with(FilmSum::blur, has_blur).bytes_per_pixel() * size.x * size.y;
}

}  // namespace

ViewChoices choices_of(const ViewerState& state, const Editor* editor) {
    return {.settings = request_of(state).settings,
            .edits = editor != nullptr ? editor->shown_edits() : SceneEdits{},
            .rig = state.rig,
            .chosen_camera = state.chosen_camera,
            .resolution_fixed = state.resolution_fixed,
            .look = state.look,
            .zoom = state.zoom,
            .region = state.region};
}

void show_view(ViewerState& state, const ViewChoices& view) {
    state.scene.settings = view.settings;
    state.rig = view.rig;
    state.wants_pivot = false;
    state.chosen_camera = std::min(view.chosen_camera, camera_count(state) - 1);
    state.resolution = view.settings.resolution;
    state.resolution_fixed = view.resolution_fixed;
    state.resolution_held_for = view.rig.camera;
    state.look = view.look;
    state.zoom = view.zoom;
    state.region = view.region;
}

double total_seconds(const FilmStatus& film, const SceneFacts& scene) {
    return film.progress.seconds + (film.resumed ? scene.recipe.seconds : 0);
}

std::string kept_summary(const KeptRender& render) {
    return format_count(render.film.full_samples()) + " spp in " +
           format_duration(total_seconds(render.film, render.scene));
}

const KeptRender* KeptRenders::find(uint64_t id) const {
    const auto found = std::ranges::find(renders_, id, &KeptRender::id);
    return found != renders_.end() ? &*found : nullptr;
}

void KeptRenders::remove(uint64_t id) {
    std::erase_if(renders_, [&](const KeptRender& render) { return render.id() == id; });
}

std::optional<std::string> KeptRenders::take_failure() {
    for (const KeptRender& render : renders_) {
        try {
            if (is_ready(render.capture)) render.capture.get();
        } catch (const std::exception& error) {
            std::string message = message_of(error);
            remove(render.id());
            return message;
        }
    }
    return std::nullopt;
}

KeptRender* KeptRenders::surplus(uint64_t bytes, const Editor* current) {
    if (renders_.size() < 2) return nullptr;
    std::set<const Editor*> scenes{current};
    uint64_t taken = 0;
    for (const KeptRender& render : renders_) {
        taken += bytes_of_samples(render) + (scenes.insert(render.editor.get()).second ? render.scene.bytes : 0);
    }
    return renders_.size() > most || taken > bytes ? &renders_.back() : nullptr;
}

void KeptRenders::follow_reload(const Editor& earlier, const std::optional<SameScene>& same,
                                const std::shared_ptr<Editor>& editor, const SceneFacts& scene) {
    for (KeptRender& render : renders_) {
        if (render.editor.get() != &earlier) continue;
        render.files_changed = !same || render.view.edits != same->earlier_edits;
        if (render.files_changed) continue;
        render.view.edits = same->edits;
        render.scene = scene;
        render.editor = editor;
    }
}

}  // namespace tintype::viewer
