#include "viewer/inspection/live_denoiser.h"

#include "core/stopwatch.h"
#include "denoise/denoiser.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double growth = 1.5;

/// Empty if the film has no such layer, or is of another size by now.
FloatImage copy_layer(const Renderer& renderer, glm::ivec2 size, FilmLayer layer) {
    FloatImage image(size);
    if (!renderer.resolve(size, image.pixels, layer)) return {};
    return image;
}

}  // namespace

LiveDenoiser::LiveDenoiser() = default;
LiveDenoiser::~LiveDenoiser() = default;

bool LiveDenoiser::update(Workspace& workspace, bool& wanted) {
    const bool was_busy = busy();
    bool ended = false;
    try {
        if (job_ && !wanted) job_->cancel();
        ended = job_ && job_->advance(workspace.status().film);
        if (ended) finish();
        if (wanted && !job_ && is_outdated(attempted_, workspace.status(), growth)) start(workspace);
    } catch (const std::exception& error) {
        job_.reset();
        attempted_.reset();
        wanted = false;
        failure_ = message_of(error);
        workspace.report_error(failure_);
        return true;
    }
    return ended || busy() != was_busy;
}

std::shared_ptr<const DenoisedPicture> LiveDenoiser::picture_of(const FilmStatus& film) const {
    return picture_ && picture_->serial == film.serial ? picture_ : nullptr;
}

void LiveDenoiser::start(Workspace& workspace) {
    if (const std::optional<Problem> problem = why_no_denoiser()) throw Error(*problem);
    failure_.clear();
    const FilmStatus film = workspace.status().film;
    const auto copy = [size = film.size()](Renderer& renderer) {
        return Layers{copy_layer(renderer, size, FilmLayer::color), copy_layer(renderer, size, FilmLayer::albedo),
                      copy_layer(renderer, size, FilmLayer::normal), renderer.progress().samples};
    };
    const DenoiserOptions options{.interactive = true, .cuda_device = workspace.device().cuda_index.value_or(-1)};
    const auto denoise = [this, options, serial = film.serial](
                             const Layers& layers, const auto& cancelled) -> std::optional<DenoisedPicture> {
        if (layers.color.pixels.empty()) return std::nullopt;
        if (!denoiser_) denoiser_ = std::make_unique<Denoiser>(options);
        const Stopwatch stopwatch;
        std::optional<FloatImage> image = denoiser_->denoise(layers.color, layers.albedo, layers.normal, cancelled);
        if (!image) return std::nullopt;
        return DenoisedPicture{std::move(*image), serial, layers.samples, stopwatch.seconds(),
                               denoiser_->description()};
    };
    job_.emplace(workspace, copy, denoise);
}

void LiveDenoiser::finish() {
    if (!job_->cancelled()) attempted_ = job_->revision();
    if (std::optional<DenoisedPicture> picture = job_->take()) {
        picture_ = std::make_shared<const DenoisedPicture>(std::move(*picture));
    }
    job_.reset();
}

}  // namespace tintype::viewer
