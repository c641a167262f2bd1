#include "viewer/inspection/live_denoiser.h"

#include "core/stopwatch.h"
#include "denoise/denoiser.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double growth = 1.5;
constexpr std::chrono::milliseconds longest_yield{30};  // of the GPU, by the renderer to the denoiser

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
    const auto copy = [size = film.size(), spare = std::move(spare_layers_),
                       has_noisy_alpha =
                           backing_of(workspace.state.scene.settings).has_loose_light](Renderer& renderer) {
        const bool can_reuse = spare && spare->color.device() == renderer.memory();
        const auto images = can_reuse ? spare : std::make_shared<NoisyImages>(renderer.memory());
        images->has_noisy_alpha = has_noisy_alpha;
        renderer.resolve(images->color, size, FilmLayer::color);
        if (!renderer.resolve(images->albedo, size, FilmLayer::seen_albedo))
            renderer.resolve(images->albedo, size, FilmLayer::albedo);
        if (!renderer.resolve(images->normal, size, FilmLayer::seen_normal))
            renderer.resolve(images->normal, size, FilmLayer::normal);
        return Layers{images, renderer.progress().samples};
    };
    const auto done = std::make_shared<std::promise<void>>();
    const auto work = [this, done, serial = film.serial, cuda_device = workspace.device().cuda_index.value_or(-1)](
                          const Layers& layers, const auto& cancelled) {
        std::optional<DenoisedPicture> picture = denoise(layers, cuda_device, cancelled);
        done->set_value();
        if (picture) picture->serial = serial;
        return picture;
    };
    // A GPU loses little with one batch, and the first clean picture of a view is the one that is waited for.
    const bool is_urgent = workspace.device().cuda_index && !picture_of(film);
    const bool shares_gpu = denoiser_ && !denoiser_->device()->is_host();
    job_.emplace(workspace, copy, work, is_urgent ? When::at_once : When::after_batch);
    if (!is_urgent || !shares_gpu) return;
    const auto stand_aside = [denoised = done->get_future().share()](Renderer&) { denoised.wait_for(longest_yield); };
    workspace.render().run(stand_aside, When::at_once);
}

std::optional<DenoisedPicture> LiveDenoiser::denoise(const Layers& layers, int cuda_device,
                                                     const std::function<bool()>& cancelled) {
    spare_layers_ = layers.images;
    if (layers.images->color.pixel_count() == 0) return std::nullopt;
    if (!denoiser_)
        denoiser_ = std::make_unique<Denoiser>(DenoiserOptions{.interactive = true, .cuda_device = cuda_device});
    auto result = std::ranges::find_if(results_, [](const auto& image) { return image.use_count() == 1; });
    if (result == results_.end()) result = results_.insert(result, std::make_shared<DeviceImage>(denoiser_->device()));
    const Stopwatch stopwatch;
    if (!denoiser_->denoise(*layers.images, **result, cancelled)) return std::nullopt;
    return DenoisedPicture{.image = *result,
                           .samples = layers.samples,
                           .seconds = stopwatch.seconds(),
                           .denoiser = denoiser_->description()};
}

void LiveDenoiser::finish() {
    if (!job_->cancelled()) attempted_ = job_->revision();
    if (std::optional<DenoisedPicture> picture = job_->take()) {
        picture_ = std::make_shared<const DenoisedPicture>(std::move(*picture));
    }
    job_.reset();
}

}  // namespace tintype::viewer
