#include "viewer/inspection/explainer.h"

#include <utility>

#include "kernel/math.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

SceneNames names_of(const SceneParts& parts) {
    const auto namer = [](const PartNames& names, const char* kind) {
        return [&names, kind](uint32_t index) {
            return index < names.size() ? shown_name(names.label(index, kind)) : "Floor";
        };
    };
    return {.object = namer(parts.object_names, "Object"), .material = namer(parts.material_names, "Material")};
}

}  // namespace

double Explanation::share_of_pixel() const {
    const double total = static_cast<double>(kernel::luminance(reading.color)) * reading.samples;
    return total > 0 ? kernel::luminance(path.value) / static_cast<float>(path.parts) / total : 0;
}

void Explainer::explain(glm::ivec2 pixel) {
    dismiss();
    pending_ = pixel;
    scene_ = workspace_.state.scene.serial;
    camera_ = workspace_.state.rig.camera;
}

void Explainer::dismiss() {
    if (cancelled_) *cancelled_ = true;
    pending_.reset();
    replay_ = {};
    explanation_.reset();
}

bool Explainer::update() {
    if (!pending_ && !explanation_) return false;
    const RenderStatus& status = workspace_.status();
    const bool overtaken = !same_view(camera_, workspace_.state.rig.camera) || status.activity == Activity::failed;
    const bool edited = explanation_ && workspace_.editor()->edits() != edits_;
    if (workspace_.state.scene.serial != scene_ || edited || (pending_ && overtaken)) {
        dismiss();
        return true;
    }
    if (pending_ && !replay_.valid() && status.film.full_samples() > 0) start();
    if (!is_ready(replay_)) return false;
    try {
        finish(replay_.get());
    } catch (const std::future_error&) {
        dismiss();  // the scene was replaced, or rendering failed and has said so
    } catch (const std::exception& error) {
        dismiss();
        workspace_.report_error(message_of(error));
    }
    return true;
}

void Explainer::start() {
    const FilmStatus& film = workspace_.status().film;
    film_ = film.serial;
    cancelled_ = std::make_shared<std::atomic<bool>>(false);
    replay_ =
        workspace_.render().run([pixel = *pending_, size = film.size(), cancelled = cancelled_](Renderer& renderer) {
            return Replay{.reading = renderer.read_pixel(pixel),
                          .surface = renderer.pick((glm::vec2(pixel) + 0.5f) / glm::vec2(size)),
                          .path = renderer.brightest_path(pixel, [&] { return cancelled->load(); })};
        });
}

void Explainer::finish(Replay replay) {
    if (workspace_.render().status().film.serial != film_) return;  // it replayed a later film: ask again
    const glm::ivec2 pixel = *std::exchange(pending_, std::nullopt);
    if (!replay.reading || !replay.path) return;

    edits_ = workspace_.editor()->edits();
    const SceneNames names = names_of(workspace_.editor()->parts());
    explanation_ = {.pixel = pixel, .serial = film_, .reading = *replay.reading, .path = std::move(*replay.path)};
    explanation_->story = tell_story(explanation_->path, names);
    if (!replay.surface) return;
    explanation_->object = names.object(replay.surface->object);
    if (replay.surface->material != none) explanation_->material = names.material(replay.surface->material);
}

}  // namespace tintype::viewer
