#include "viewer/render/picker.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

namespace tintype::viewer {
namespace {

/// A grid over the image, with the image's middle in its own.
std::vector<glm::vec2> survey_positions() {
    constexpr int side = 5;
    std::vector<glm::vec2> positions(side * side);
    for (int i = 0; i < side * side; ++i) positions[i] = (glm::vec2(i % side, i / side) + 0.5f) / float{side};
    return positions;
}

void apply_survey(CameraRig& rig, const PickedPoints& points) {
    std::vector<glm::dvec3> seen;
    for (const std::optional<PickedPoint>& point : points) {
        if (point) seen.push_back(point->position);
    }
    const std::optional<PickedPoint>& middle = points[points.size() / 2];
    settle_pivot(rig, middle ? std::optional(middle->position) : std::nullopt, seen);
}

/// Averages over blocks, so that the first noisy passes read as the last will.
std::vector<double> block_luminances(const FloatImage& picture) {
    const int side = std::max(1, std::max(picture.size.x, picture.size.y) / 48);
    std::vector<double> blocks;
    for (int top = 0; top + side <= picture.size.y; top += side) {
        for (int left = 0; left + side <= picture.size.x; left += side) {
            glm::dvec4 sum(0);
            for (int i = 0; i < side * side; ++i) sum += glm::dvec4(picture.at(left + i % side, top + i / side));
            const double luminance = glm::dot(glm::dvec3(sum), {0.2126, 0.7152, 0.0722}) / (side * side);
            const bool is_covered = sum.a >= 0.5 * side * side;  // the faint glow on a shadow floor is no subject
            if (is_covered && luminance > 0 && std::isfinite(luminance)) blocks.push_back(luminance);
        }
    }
    return blocks;
}

}  // namespace

template <class Answer, class Then>
void Picker::await(std::future<Answer> answer, Then then) {
    questions_.emplace_back([answer = answer.share(), then = std::move(then)] {
        if (answer.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        try {
            then(answer.get());
        } catch (const std::future_error&) {
            return true;  // the scene was replaced, or failed and has said so
        }
        return true;
    });
}

// A pivot that changed in the middle of a drag would make the scene lurch, so these two look at the camera again.

void Picker::survey() {
    if (!std::exchange(state_.wants_pivot, false)) return;
    await(render_.pick(survey_positions()),
          [&rig = state_.rig, camera = state_.rig.camera](const PickedPoints& points) {
              if (rig.camera == camera) apply_survey(rig, points);
          });
}

void Picker::focus_at(glm::vec2 position) {
    await(render_.pick({position}), [&rig = state_.rig, camera = state_.rig.camera](const PickedPoints& points) {
        if (rig.camera == camera && points.front()) set_pivot_and_focus(rig, points.front()->position);
    });
}

void Picker::find_surface(glm::vec2 position, std::function<void(const std::optional<PickedPoint>&)> then) {
    await(render_.pick({position}),
          [this, scene = state_.scene.serial, then = std::move(then)](const PickedPoints& points) {
              if (scene == state_.scene.serial) then(points.front());
          });
}

void Picker::meter() {
    const auto measure = [](Renderer& renderer) { return exposure_for(foreground(renderer.accumulation())); };
    await(render_.run(measure, When::after_batch),
          [&look = state_.look](std::optional<float> stops) { look.exposure = stops.value_or(look.exposure); });
}

bool Picker::update() {
    bool answered = false;
    for (; !questions_.empty(); answered = true) {  // they are answered in order
        Question question = std::move(questions_.front());
        questions_.pop_front();  // first, in case it throws
        if (question()) continue;
        questions_.push_front(std::move(question));
        break;
    }
    return answered;
}

std::optional<float> exposure_for(const FloatImage& picture) {
    std::vector<double> blocks = block_luminances(picture);
    if (blocks.empty()) return std::nullopt;
    // Neither shadows nor lamps have a say: the geometric mean from the median to the 95th percentile.
    std::ranges::sort(blocks);
    const size_t first = blocks.size() / 2, last = std::max(first + 1, blocks.size() * 95 / 100);
    double sum = 0;
    for (size_t i = first; i < last; ++i) sum += std::log2(blocks[i]);
    constexpr double well_lit = 0.35;
    const double stops = std::log2(well_lit) - sum / static_cast<double>(last - first);
    return std::clamp(static_cast<float>(std::round(stops * 10) / 10), -max_exposure, max_exposure);
}

}  // namespace tintype::viewer
