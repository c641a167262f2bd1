#include "viewer/inspection/path_story.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

#include "kernel/math.h"

namespace tintype::viewer {
namespace {

constexpr double lens_share = 0.03;

double sampled_luminance(const LightPathVertex& vertex) {
    return vertex.shadow ? kernel::luminance(vertex.shadow->light) : 0;
}

std::string source_of(const ShadowRay& shadow, const SceneNames& names) {
    if (shadow.source == LightSource::surface) return names.object(shadow.object);
    return shadow.source == LightSource::point ? "a point light" : "the sky or a sun";
}

PathStep step_of(const LightPathVertex& vertex, double total, const SceneNames& names) {
    const bool escaped = vertex.event == PathEvent::escaped;
    PathStep step{.place = escaped ? "Environment" : "Medium", .event = name_of(vertex.event)};
    if (vertex.object != none) step.place = names.object(vertex.object);
    if (vertex.material != none) step.material = names.material(vertex.material);
    if (step.material == step.place) step.material.clear();

    const double emitted = kernel::luminance(vertex.emitted), sampled = sampled_luminance(vertex);
    if (emitted > 0) step.light = escaped ? "from the sky or a sun" : "emitted here";
    if (sampled > 0)
        step.light += (emitted > 0 ? ", and sampled from " : "sampled from ") + source_of(*vertex.shadow, names);
    const double caustic = kernel::luminance(vertex.caustic);
    if (caustic > 0) step.light += step.light.empty() ? "from a caustic" : ", and from a caustic";
    step.share = total > 0 ? (emitted + sampled + caustic) / total : 0;
    return step;
}

/// Names the largest single contribution.
std::string summary_of(const LightPath& path, const PathStory& story, const SceneNames& names) {
    const auto most = std::ranges::max_element(story.steps, {}, &PathStep::share);
    if (most == story.steps.end() || !(most->share > 0)) return "No sample of this pixel has found any light";
    const auto index = most - story.steps.begin();
    const LightPathVertex& vertex = path.vertices[index];
    const double emitted = kernel::luminance(vertex.emitted);
    if (kernel::luminance(vertex.caustic) > std::max(emitted, sampled_luminance(vertex)))
        return "Light from a caustic on " + most->place;
    const bool sampled = sampled_luminance(vertex) > emitted;

    std::string source = vertex.event == PathEvent::escaped ? "the sky or a sun" : most->place;
    if (sampled) source = source_of(*vertex.shadow, names);
    const auto turns = [](const LightPathVertex& at) { return at.event != PathEvent::passed; };
    const auto bounces = std::count_if(path.vertices.begin(), path.vertices.begin() + index, turns) + (sampled ? 1 : 0);
    if (bounces == 0) return fmt::format("Light from {}, seen directly", source);
    return fmt::format("Light from {}, after {} bounce{}", source, bounces, bounces == 1 ? "" : "s");
}

/// Positive inside the view: from its four sides, and from the plane of the lens.
std::array<double, 5> clearances(glm::dvec4 clip) {
    return {clip.w + clip.x, clip.w - clip.x, clip.w + clip.y, clip.w - clip.y, clip.z};
}

glm::dvec2 to_image(glm::dvec4 clip) { return glm::dvec2(clip.x, -clip.y) / (2 * clip.w) + 0.5; }

/// Liang and Barsky's clipping, before the division, so that an end may be behind the camera or infinitely far.
std::optional<ImageLine> clipped(glm::dvec4 from, glm::dvec4 to) {
    const std::array<double, 5> before = clearances(from), after = clearances(to);
    double enters = 0, leaves = 1;
    for (size_t i = 0; i < before.size(); ++i) {
        if (before[i] < 0 && after[i] < 0) return std::nullopt;
        if (before[i] < 0) enters = std::max(enters, before[i] / (before[i] - after[i]));
        if (after[i] < 0) leaves = std::min(leaves, before[i] / (before[i] - after[i]));
    }
    if (!(enters < leaves)) return std::nullopt;
    const glm::dvec4 first = glm::mix(from, to, enters), last = glm::mix(from, to, leaves);
    // What runs into the eye itself, or straight away from an orthographic camera, is seen end on.
    if (!(std::min(first.w, last.w) > 1e-9 * std::max(first.w, last.w))) return std::nullopt;
    return ImageLine{to_image(first), to_image(last)};
}

}  // namespace

PathStory tell_story(const LightPath& path, const SceneNames& names) {
    PathStory story;
    for (const LightPathVertex& vertex : path.vertices) {
        story.steps.push_back(step_of(vertex, kernel::luminance(path.value), names));
    }
    story.summary = summary_of(path, story, names);
    return story;
}

Projector::Projector(const Camera& camera, double aspect)
    : eye_(camera.eye),
      axes_(axes_of(camera)),
      half_extent_(half_extent(camera, aspect)),
      shift_(camera.shift),
      projection_(camera.projection) {}

std::optional<glm::dvec2> Projector::point(glm::dvec3 position) const {
    const glm::dvec4 clip = to_clip(position - eye_, 1);
    if (!(std::ranges::min(clearances(clip)) > 0)) return std::nullopt;
    return to_image(clip);
}

std::optional<ImageLine> Projector::segment(glm::dvec3 from, glm::dvec3 to) const {
    // From the lens it is seen end on, though rounding or an aperture would smear it across the image.
    if (projection_ != Projection::orthographic && glm::distance(from, eye_) < lens_share * glm::distance(from, to))
        return std::nullopt;
    return clipped(to_clip(from - eye_, 1), to_clip(to - eye_, 1));
}

std::optional<ImageLine> Projector::ray(glm::dvec3 from, glm::dvec3 direction) const {
    const double reach = glm::distance(from, eye_) + 1e-30;  // any would do; this one keeps the ends of a size
    return clipped(to_clip(from - eye_, 1), to_clip(direction * reach, 0));
}

/// `weight` is 1 for a point and 0 for a direction.
glm::dvec4 Projector::to_clip(glm::dvec3 offset, double weight) const {
    const glm::dvec2 across(glm::dot(offset, axes_.right), glm::dot(offset, axes_.up));
    const double ahead = glm::dot(offset, axes_.forward);
    if (projection_ == Projection::panorama) return {0, 0, -1, -1};
    const double divisor = projection_ == Projection::orthographic ? weight : ahead;
    return {across / half_extent_ + glm::dvec2(2, -2) * shift_ * divisor, ahead, divisor};
}

std::vector<PathLine> lines_of(const LightPath& path, const Projector& projector) {
    std::vector<PathLine> lines;
    glm::dvec3 from = path.start;
    for (size_t i = 0; i < path.vertices.size(); ++i) {
        const auto add = [&](const std::optional<ImageLine>& line, bool is_shadow) {
            if (line) lines.push_back({*line, i, is_shadow});
        };
        const LightPathVertex& vertex = path.vertices[i];
        if (vertex.event != PathEvent::escaped) {
            add(projector.segment(from, vertex.position), false);
        } else if (i > 0) {
            add(projector.ray(from, vertex.direction), false);
        }
        from = vertex.position;
        if (!(sampled_luminance(vertex) > 0)) continue;
        const ShadowRay& shadow = *vertex.shadow;
        const bool distant = shadow.source == LightSource::distant;
        add(distant ? projector.ray(from, shadow.direction) : projector.segment(from, shadow.end), true);
    }
    return lines;
}

}  // namespace tintype::viewer
