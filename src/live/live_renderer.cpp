#include "live/live_renderer.h"

#include "checkpoint/differences.h"

namespace tintype {
namespace {

constexpr uint32_t default_samples = 256;

const Scene& settled(LiveScene& scene) {
    scene.settle();
    return scene.scene();
}

bool has_limit(const StopLimits& limits) { return limits.samples || limits.seconds || limits.noise_percent; }

}  // namespace

LiveRenderer::LiveRenderer(LiveScene& scene, const DeviceInfo& device)
    : renderer_(settled(scene), device),
      denoiser_(std::make_shared<SharedDenoiser>(DenoiserOptions{.cuda_device = device.cuda_index.value_or(-1)})),
      time_(scene.time()) {}

void LiveRenderer::follow(LiveScene& scene, bool for_motion) {
    scene_recipe_ = scene.settle();
    if (time_ != scene.time()) {
        const SceneChanges changes = time_ ? scene.changes_since(*time_) : SceneChanges{.structure = true};
        time_.reset();
        pose_.reset();
        renderer_.update(scene.scene(), changes);
        time_ = scene.time();
    }
    if (!pose_ || (for_motion && pose_->meshes.size() < scene.scene().meshes.size()))
        pose_ = std::make_shared<LivePose>(pose_of(scene, for_motion));
    hints_ = scene.scene().hints;
    inputs_ = scene.inputs();
}

/// Lays it over `recipe_`.
void LiveRenderer::take_order(const RenderOrder& order) {
    choose_development(recipe_, {.settings = order.settings});
    recipe_.layers.insert(order.layers.begin(), order.layers.end());
    limits_ = has_limit(*order.settings) ? StopLimits(*order.settings) : recipe_.target;
    if (!has_limit(limits_)) limits_.samples = hints_->samples.value_or(default_samples);
    session_.emplace(renderer_);
}

size_t LiveRenderer::start(std::span<const Camera> cameras, const RenderOrder& order,
                           std::span<const PosedCamera> motion_to) {
    recipe_ = scene_recipe_;
    recipe_.look = *hints_;
    take_order(order);
    RenderSettings settings = order.settings.over(*hints_);
    settings.resolution = *cameras.front().resolution;

    FilmLayers layers = film_layers_for(recipe_);
    if (!motion_to.empty()) {
        auto others = std::make_shared<std::vector<OtherView>>();
        for (const auto& [camera, pose] : motion_to)
            others->push_back({camera, pose && pose != pose_ ? follow_points(*pose_, pose) : nullptr});
        layers.motion_to = others;
    }
    // A limit on time or noise is each view's own.
    const bool only_counts = !limits_.seconds && !limits_.noise_percent;
    const size_t count = renderer_.restart_views(settings, cameras.first(only_counts ? cameras.size() : 1), layers,
                                                 limits_.samples.value_or(0));
    size_ = settings.resolution * glm::ivec2(1, count);
    return count;
}

void LiveRenderer::resume(const Checkpoint& saved, const std::string& name, const RenderOrder& order) {
    const RenderSettings& settings = saved.accumulation.settings;
    if (const std::optional<Problem> reason =
            why_not_continued(saved, name, scene_recipe_, order.settings.over({settings})))
        throw Error(*reason);
    if (saved.recipe.shard) throw Error({name, "it is a shard", "merge the shards, and resume that file"});
    recipe_ = saved.recipe;
    recipe_.source = scene_recipe_.source;
    recipe_.fingerprint = scene_recipe_.fingerprint;
    take_order(order);
    renderer_.resume(saved.accumulation, film_layers_for(recipe_));
    size_ = settings.resolution;
}

bool LiveRenderer::advance(const Cancelled& cancelled) {
    if (!session_->finished(limits_)) session_->advance(limits_, cancelled);
    return session_->finished(limits_);
}

std::optional<double> LiveRenderer::fraction() const {
    const Progress now = progress();
    const std::optional<double> left = seconds_left(limits_, now, session_->forecast(), size_);
    return left && now.seconds > 0 ? std::optional(now.seconds / (now.seconds + *left)) : std::nullopt;
}

std::optional<LiveFilms> LiveRenderer::films() {
    LiveFilms films{renderer_.snapshot(), recipe_, inputs_, pose_, denoiser_};
    if (!films.snapshot) return std::nullopt;
    films.recipe.target = limits_;
    if (limits_.seconds) *films.recipe.target.seconds += recipe_.seconds;
    films.recipe.seconds += progress().seconds / films.snapshot->views();
    return films;
}

}  // namespace tintype
