// What the Inspector has to say, in words and figures.

#include <fmt/core.h>

#include "core/text.h"
#include "viewer/inspection/inspector.h"
#include "viewer/inspection/zoom.h"

namespace tintype::viewer {
namespace {

std::string vector_in_words(glm::vec3 v) {
    return fmt::format("{}, {}, {}", format_value(v.x, 3), format_value(v.y, 3), format_value(v.z, 3));
}

/// Empty for a view that shows the colour, or a layer that is not gathered.
std::string layer_in_words(View view, const PixelReading& reading) {
    if (view == View::albedo && reading.albedo) return vector_in_words(*reading.albedo);
    if (view == View::normal && reading.normal) return vector_in_words(*reading.normal);
    if (view == View::position && reading.position) return vector_in_words(*reading.position);
    if (view == View::depth && reading.position) return format_value(reading.position->z);
    if (view == View::variance && reading.variance) return vector_in_words(*reading.variance);
    return view == View::samples ? format_count(reading.samples) : "";
}

bool shows_reference_at(const Inspector& inspector, glm::ivec2 pixel) {
    const ViewerState& viewer = inspector.workspace.state;
    if (inspector.shown.compare == CompareMode::flip) return inspector.state.flipped;
    return inspector.shown.compare == CompareMode::wipe &&
           to_framebuffer(viewer, glm::dvec2(pixel) + 0.5).x > wipe_column(viewer, inspector.state);
}

}  // namespace

std::vector<Badge> Inspector::badges() const {
    const ViewerState& viewer = workspace.state;
    std::vector<Badge> all;
    if (shown.view != View::picture) all.push_back({facts_of(shown.view).name, "1 returns to the picture"});
    if (shown.filter_strength > 0) {
        all.push_back({"Preview filter", "Smooths the first samples, on the display only. P turns it off"});
    }
    if (shown.denoised) {
        all.push_back({fmt::format("Denoised at {} spp", format_count(shown.denoised->samples)),
                       "On the display only. N turns it off"});
    } else if (state.denoise && denoiser.busy()) {
        all.push_back({"Denoising...", "N turns it off"});
    }
    if (viewer.region) all.push_back({"Region", "All samples go to the framed pixels. R clears it"});
    if (is_zoomed(viewer)) {
        all.push_back({fmt::format("Zoom {:.0f}%", 100 * magnification(viewer)),
                       "The mouse moves the image, not the camera. 0 fits it again"});
    }
    return all;
}

std::string Inspector::status_text() const {
    if (!hovered_) return {};
    const auto& [pixel, reading] = *hovered_;
    if (shows_reference_at(*this, pixel)) {
        if (!comparison.sizes_match()) return {};
        const FloatImage& image = comparison.reference()->picture.image;
        if (!Rect{.size = image.size}.contains(pixel)) return {};  // the render has only just taken its size
        return fmt::format("{}, {}    Reference {}", pixel.x, pixel.y, vector_in_words(image.at(pixel.x, pixel.y)));
    }
    if (const std::string layer = layer_in_words(shown.view, reading); !layer.empty()) {
        return fmt::format("{}, {}    {} {}", pixel.x, pixel.y, facts_of(shown.view).name, layer);
    }
    std::string line = fmt::format("{}, {}    R {}    G {}    B {}", pixel.x, pixel.y, channel_in_words(reading, 0),
                                   channel_in_words(reading, 1), channel_in_words(reading, 2));
    if (reading.color.a < 1) line += "    A " + format_value(reading.color.a, 3);
    return line;
}

std::optional<glm::vec3> value_on_show(const Inspector& inspector, glm::ivec2 pixel) {
    const OnShow& shown = inspector.shown;
    if (!shown.close_up_place.contains(pixel)) return std::nullopt;
    const glm::ivec2 inside = pixel - shown.close_up_place.origin;
    const glm::vec3 own = shown.close_up.at(inside.x, inside.y);

    const bool is_reference = shows_reference_at(inspector, pixel);
    if (!is_reference && shown.compare != CompareMode::error) return own;
    if (!inspector.comparison.sizes_match() || shown.film.full_size != inspector.workspace.state.resolution) {
        return std::nullopt;
    }
    const Picture& reference = inspector.comparison.reference()->picture;
    const glm::vec3 other = reference.image.at(pixel.x, pixel.y);
    if (is_reference) return other;
    return reference.linear ? std::optional(own - other) : std::nullopt;
}

std::string channel_in_words(const PixelReading& reading, int channel) {
    const std::string value = format_value(reading.color[channel]);
    return reading.standard_error ? value + " ± " + format_value((*reading.standard_error)[channel], 2) : value;
}

}  // namespace tintype::viewer
