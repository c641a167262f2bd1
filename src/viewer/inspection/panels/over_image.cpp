#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "kernel/math.h"
#include "viewer/inspection/panels/canvas.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/inspection/zoom.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr ImU32 shade = IM_COL32(0, 0, 0, 150);  // behind a light line, so that it shows on a light picture
constexpr size_t most_numbered_vertices = 24;
constexpr size_t longest_label = 48;  // bytes

Box box_of(const Rect& rect) {
    return {from_imgui(to_interface(rect.origin)), from_imgui(to_interface(rect.origin + rect.size))};
}

Box box_of_pixels(const ViewerState& viewer, const Rect& pixels) {
    return {from_imgui(to_interface(glm::round(to_framebuffer(viewer, pixels.origin)))),
            from_imgui(to_interface(glm::round(to_framebuffer(viewer, pixels.origin + pixels.size))))};
}

ImU32 packed(glm::vec3 color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }

void outline(const Canvas& canvas, const Box& box, ImU32 color) {
    canvas.frame(box.low - scaled(2), box.high + scaled(2), shade, scaled(1));
    canvas.frame(box.low - scaled(1), box.high + scaled(1), color, scaled(1));
}

/// In six characters or so.
std::string brief_value(float value) {
    const float size = std::abs(value);
    return format_value(value, size < 1e-3f || size >= 1e7f ? 1 : size < 0.01f ? 2 : 3);
}

/// Dark on a light pixel and light on a dark one. Where that is not known, a plate makes it dark.
void draw_value(const Canvas& canvas, glm::vec2 middle, glm::vec3 value, const OnShow& shown) {
    static constexpr std::array<ImU32, 4> light{IM_COL32(255, 176, 168, 255), IM_COL32(170, 240, 178, 255),
                                                IM_COL32(176, 206, 255, 255), palette::text};
    static constexpr std::array<ImU32, 4> dark{IM_COL32(112, 0, 0, 255), IM_COL32(0, 68, 8, 255),
                                               IM_COL32(0, 24, 132, 255), palette::backdrop};
    const bool is_grey = value.r == value.g && value.g == value.b;
    const bool has_plate = shown.coloring.shading != Shading::light || shown.compare != CompareMode::off;
    const glm::vec2 half(scaled(25), scaled(is_grey ? 9 : 22));
    if (has_plate) canvas.fill(middle - half, middle + half, shade, scaled(3));

    const auto& colors = !has_plate && kernel::luminance(value) > middle_grey(shown.coloring.look) ? dark : light;
    if (is_grey) return canvas.text(middle, {0.5f, 0.5f}, brief_value(value.r), colors.back());
    for (int channel = 0; channel < 3; ++channel) {
        const glm::vec2 at = middle + glm::vec2(0, scaled(13) * static_cast<float>(channel - 1));
        canvas.text(at, {0.5f, 0.5f}, brief_value(value[channel]), colors[channel]);
    }
}

void draw_values(const Canvas& canvas, const Inspector& inspector) {
    const Rect& place = inspector.shown.close_up_place;
    for (int i = 0; i < place.size.x * place.size.y; ++i) {
        const glm::ivec2 pixel = place.origin + glm::ivec2(i % place.size.x, i / place.size.x);
        if (const std::optional<glm::vec3> value = value_on_show(inspector, pixel)) {
            const Box box = box_of_pixels(inspector.workspace.state, {pixel, {1, 1}});
            draw_value(canvas, box.at({0.5f, 0.5f}), *value, inspector.shown);
        }
    }
}

void draw_ramp(const Canvas& canvas, const Box& bar, Ramp ramp) {
    const std::span<const glm::vec3> colors = colors_of(ramp);
    const size_t pieces = is_banded(ramp) ? colors.size() : colors.size() - 1;
    for (size_t i = 0; i < pieces; ++i) {
        canvas.gradient(bar.at({static_cast<float>(i) / pieces, 0}), bar.at({static_cast<float>(i + 1) / pieces, 1}),
                        packed(colors[i]), packed(colors[is_banded(ramp) ? i : i + 1]));
    }
}

void draw_legend(const Canvas& canvas, const Box& area, const Legend& legend) {
    const glm::vec2 corner = area.at({1, 0}) + glm::vec2(-scaled(14), scaled(14));  // messages appear at the foot
    if (legend.ticks.empty()) return canvas.label(corner, {1, 0}, legend.title);
    const float width = std::min(scaled(350), area.size().x - scaled(28));
    const Box plate{corner - glm::vec2(width, 0), corner + glm::vec2(0, scaled(66))};
    canvas.fill(plate.low, plate.high, with_alpha(palette::panel, 235), scaled(7));
    canvas.text(plate.low + glm::vec2(scaled(14), scaled(8)), {0, 0}, legend.title, palette::text, Font::body);

    const Box bar{plate.low + glm::vec2(scaled(14), scaled(30)), plate.high - glm::vec2(scaled(14), scaled(24))};
    draw_ramp(canvas, bar, legend.scale.ramp);
    for (const Tick& tick : legend.ticks) {
        const float anchor = tick.share == 0 || tick.share == 1 ? tick.share : 0.5f;
        canvas.text(bar.at({tick.share, 1}) + glm::vec2(0, scaled(4)), {anchor, 0}, tick.label, palette::faint);
    }
}

void draw_caption(const Canvas& canvas, const Box& area, const Inspector& inspector) {
    std::optional<Legend> legend = legend_of(inspector.shown.view, inspector.shown.coloring);
    if (const View wanted = inspector.state.view; wanted != inspector.shown.view) {
        legend = Legend{fmt::format("{} needs more samples", facts_of(wanted).name)};
    }
    const Figures* figures = inspector.comparison.figures_of(inspector.shown.film);
    if (legend && figures != nullptr && inspector.shown.compare == CompareMode::error) {
        legend->title += fmt::format(": MSE {}, brightness {:.3f}", format_value(figures->comparison.relative_mse, 3),
                                     figures->comparison.brightness_ratio);
    }
    if (legend) draw_legend(canvas, area, *legend);
}

void draw_comparison(const Canvas& canvas, const Box& area, const Inspector& inspector) {
    const auto& reference = inspector.comparison.reference();
    if (!reference || inspector.state.compare == CompareMode::off) return;
    const glm::vec2 head = area.at({0.5f, 0}) + glm::vec2(0, scaled(14));
    const std::string name = shortened(reference->name, longest_label);
    if (inspector.state.compare == CompareMode::flip) {
        return canvas.label(head, {0.5f, 0}, inspector.state.flipped ? name : "Render");
    }
    if (inspector.state.compare == CompareMode::error) {
        if (inspector.comparison.sizes_match()) return;
        return canvas.label(head, {0.5f, 0}, "No error to show: the reference has another size", palette::accent);
    }

    const float x = to_interface({wipe_column(inspector.workspace.state, inspector.state), 0}).x;
    const ImU32 color = inspector.cursor_is_on_wipe() ? palette::accent : palette::text;
    canvas.fill({x - scaled(2), area.low.y}, {x + scaled(2), area.high.y}, IM_COL32(0, 0, 0, 80));
    canvas.fill({x - scaled(1), area.low.y}, {x + scaled(1), area.high.y}, color);
    const glm::vec2 grip(x, area.at({0, 0.5f}).y), half(scaled(4), scaled(18));
    canvas.fill(grip - half - scaled(1), grip + half + scaled(1), shade, scaled(5));
    canvas.fill(grip - half, grip + half, color, scaled(4));
    canvas.label({x - scaled(10), head.y}, {1, 0}, "Render");
    canvas.label({x + scaled(10), head.y}, {0, 0}, name);
    if (inspector.cursor_is_on_wipe()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

void draw_region(const Canvas& canvas, const Box& area, const Inspector& inspector) {
    const ViewerState& viewer = inspector.workspace.state;
    if (const std::optional<Rect> dragged = inspector.dragged_region()) {
        const Box box = box_of_pixels(viewer, *dragged);
        canvas.fill(box.low, box.high, with_alpha(palette::accent, 30));
        outline(canvas, box, palette::accent);
        canvas.label(box.high + scaled(6), {0, 0}, fmt::format("{}x{}", dragged->size.x, dragged->size.y));
    } else if (inspector.state.choosing_region) {
        canvas.label(area.at({0.5f, 0.5f}), {0.5f, 0.5f}, "Drag over the pixels to sample. Esc cancels");
    } else if (viewer.region) {
        outline(canvas, box_of_pixels(viewer, *viewer.region), palette::accent);
    }
}

void draw_rays(const Canvas& canvas, const Box& image, const std::vector<PathLine>& lines, size_t marked) {
    for (const PathLine& ray : lines) {
        const glm::vec2 from = image.at(ray.line.from), to = image.at(ray.line.to);
        if (glm::distance(from, to) < 1) continue;
        const float width = scaled(marked == ray.vertex ? 4 : 2);
        if (ray.is_shadow) {
            canvas.dashes(from, to, shade, width + scaled(2));
            canvas.dashes(from, to, palette::bright_accent, width);
        } else {
            canvas.line(from, to, shade, width + scaled(2));
            canvas.line(from, to, palette::text, width);
        }
    }
}

/// The first goes on top. Its number stands beside it, so that the pixel itself can be seen.
void draw_vertices(const Canvas& canvas, const Box& image, const Explanation& explanation, const Projector& projector,
                   size_t marked) {
    for (size_t i = explanation.path.vertices.size(); i-- > 0;) {
        const LightPathVertex& vertex = explanation.path.vertices[i];
        const std::optional<glm::dvec2> point = projector.point(vertex.position);
        if (!point || vertex.event == PathEvent::escaped || (i >= most_numbered_vertices && marked != i)) continue;
        const glm::vec2 at = image.at(*point) - glm::vec2(i == 0 ? scaled(14) : 0);
        const bool brings_light = explanation.story.steps[i].share > 0;
        const float radius = scaled(marked == i ? 13 : 9);
        canvas.disk(at, radius + scaled(1), brings_light ? shade : palette::text);
        canvas.disk(at, radius, brings_light ? palette::accent : palette::pressed);
        canvas.text(at, {0.5f, 0.5f}, std::to_string(i + 1), brings_light ? palette::backdrop : palette::text);
    }
}

void mark_pixel(const Canvas& canvas, const ViewerState& viewer, glm::ivec2 pixel) {
    const Box box = box_of_pixels(viewer, {pixel, {1, 1}});
    const glm::vec2 margin = glm::max(glm::round((scaled(9) - box.size()) / 2.0f), 0.0f);
    outline(canvas, {box.low - margin, box.high + margin}, palette::text);
}

void draw_path(const Canvas& canvas, const Box& area, const Inspector& inspector) {
    const ViewerState& viewer = inspector.workspace.state;
    if (const auto& pixel = inspector.explainer.pending()) mark_pixel(canvas, viewer, *pixel);
    const std::optional<Explanation>& explanation = inspector.explainer.explanation();
    if (!explanation) return;

    const bool is_listed = viewer.panel_visible && viewer.tab == Tab::inspect;
    const size_t marked = is_listed ? inspector.state.marked_step.value_or(SIZE_MAX) : SIZE_MAX;
    const Projector projector(viewer.rig.camera, aspect_of(viewer.resolution));
    const Box image = box_of(image_rect(viewer));
    draw_rays(canvas, image, lines_of(explanation->path, projector), marked);
    draw_vertices(canvas, image, *explanation, projector, marked);
    if (explanation->serial == inspector.shown.film.serial) mark_pixel(canvas, viewer, explanation->pixel);
    if (is_listed) return;

    std::string words = explanation->object.empty() ? "No object" : shortened(explanation->object, longest_label);
    if (!explanation->material.empty() && explanation->material != explanation->object)
        words += ", of " + shortened(explanation->material, longest_label);
    canvas.label(area.low + scaled(14), {0, 0},
                 words + "\n" + explanation->story.summary + "\nThe Inspect tab lists the path; Esc hides it");
}

}  // namespace

void draw_over_image(const Inspector& inspector) {
    const Box area = box_of(image_area(inspector.workspace.state));
    ImDrawList* list = ImGui::GetBackgroundDrawList();
    const Canvas canvas(list);
    list->PushClipRect({area.low.x, area.low.y}, {area.high.x, area.high.y});
    draw_values(canvas, inspector);
    draw_region(canvas, area, inspector);
    draw_comparison(canvas, area, inspector);
    draw_path(canvas, area, inspector);
    draw_caption(canvas, area, inspector);
    list->PopClipRect();
}

}  // namespace tintype::viewer
