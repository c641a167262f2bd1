#include "viewer/inspection/live_comparison.h"

#include <fmt/core.h>

#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double growth = 1.5;

/// As a saved PNG of it would be read back.
Picture developed(const Accumulation& accumulation, const Look& look) {
    Picture picture{.image = to_float(develop(foreground(accumulation), look_for(look, accumulation.settings)), true),
                    .linear = false};
    for (glm::vec4& pixel : picture.image.pixels) pixel = {glm::vec3(pixel) * pixel.a, pixel.a};
    return picture;
}

Reference read_reference(const fs::path& file) {
    Picture picture = read_picture(file);
    const glm::ivec2 size = picture.image.size;
    if (std::max(size.x, size.y) > max_image_side || picture.image.pixels.size() > max_image_pixels) {
        throw Error({.where = file.string(),
                     .cause = fmt::format("at {}x{} it is larger than any render", size.x, size.y),
                     .fix = "scale it down"});
    }
    return {printable(file.filename().string()), std::move(picture)};
}

Reference pin_film(std::future<Capture>& film) {
    try {
        const Accumulation accumulation = film.get().accumulation;
        return {fmt::format("Pinned at {} spp", format_count(accumulation.samples)), picture_of(accumulation)};
    } catch (const std::future_error&) {
        throw Error({.cause = "nothing was pinned, because rendering ended before its first whole pass"});
    }
}

}  // namespace

void LiveComparison::ask_for_file() {
    viewer::ask_for_file(workspace_.state, "Load a reference image", FileKinds::images,
                         [this](const fs::path& file) { load(file); });
}

void LiveComparison::pin() { pinned_ = workspace_.render().capture(); }

void LiveComparison::clear() {
    reference_.reset();
    state_.compare = CompareMode::off;
    forget_figures();
}

void LiveComparison::match_size() {
    if (reference_) fix_resolution(workspace_.state, reference_->picture.image.size);
}

bool LiveComparison::update(bool watched) {
    try {
        const bool changed = update_reference();
        return update_figures(watched) || changed;
    } catch (const std::exception& error) {
        workspace_.report_error(message_of(error));
        return true;
    }
}

bool LiveComparison::sizes_match() const {
    return reference_ && reference_->picture.image.size == workspace_.state.resolution;
}

const Figures* LiveComparison::figures_of(const FilmStatus& film) const {
    return figures_ && figures_->serial == film.serial ? &*figures_ : nullptr;
}

bool LiveComparison::update_reference() {
    const bool arrived = loading_ && loading_->ready();
    if (arrived) {
        reference_ = std::make_shared<const Reference>(std::exchange(loading_, std::nullopt)->take());
        forget_figures();
        if (loading_a_file_) workspace_.state.tab = Tab::compare;
        if (loading_a_file_ && state_.compare == CompareMode::off) compare_by(state_, CompareMode::wipe);
        if (!loading_a_file_) workspace_.tell(reference_->name + ". X flips between it and the render");
    }
    if (loading_) return false;
    loading_a_file_ = wanted_file_.has_value();
    if (wanted_file_) {
        loading_.emplace([file = *std::exchange(wanted_file_, std::nullopt)] { return read_reference(file); },
                         workspace_.wake());
    } else if (is_ready(pinned_)) {
        loading_.emplace([film = std::move(pinned_)]() mutable { return pin_film(film); }, workspace_.wake());
    }
    return arrived;
}

bool LiveComparison::update_figures(bool watched) {
    const Look& look = workspace_.state.look;
    const bool look_changed = look.exposure != measured_look_.exposure || look.tone_map != measured_look_.tone_map;
    if (look_changed && reference_ && !reference_->picture.linear) forget_figures();
    measured_look_ = look;

    bool ended = false;
    try {
        ended = measuring_ && measuring_->advance(workspace_.status().film);
        if (ended) figures_ = measuring_->take();
    } catch (const std::exception&) {
        measuring_.reset();
        throw;
    }
    if (ended) measuring_.reset();
    if (watched && sizes_match() && !measuring_ && is_outdated(attempted_, workspace_.status(), growth)) {
        start_measuring();
    }
    return ended;
}

void LiveComparison::start_measuring() {
    attempted_ = revision_of(workspace_.status().film);
    const auto measure = [reference = reference_, look = measured_look_, serial = attempted_->serial](
                             const Accumulation& film, const auto& cancelled) -> std::optional<Figures> {
        const Picture& other = reference->picture;
        if (cancelled() || film.film.size != other.image.size) return std::nullopt;
        return Figures{compare(other.linear ? picture_of(film) : developed(film, look), other), serial, film.samples};
    };
    measuring_.emplace(workspace_, [](Renderer& renderer) { return renderer.accumulation(); }, measure);
}

void LiveComparison::forget_figures() {
    if (measuring_) measuring_->cancel();
    attempted_.reset();
    figures_.reset();
}

}  // namespace tintype::viewer
