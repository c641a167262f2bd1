#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "viewer/inspection/panels/canvas.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/inspection/zoom.h"
#include "viewer/panels/fields.h"

namespace tintype::viewer {
namespace {

constexpr std::array<ImU32, 3> channel_colors{IM_COL32(236, 104, 96, 255), IM_COL32(112, 200, 124, 255),
                                              IM_COL32(104, 156, 244, 255)};

void draw_view_choice(InspectionState& state) {
    std::array<const char*, views.size()> names{};
    std::ranges::transform(views, names.begin(), &ViewFacts::name);
    const std::string tip = fmt::format("{}. The keys 1 to 9 choose", facts_of(state.view).meaning);
    if (View view = state.view; choice_field("Show", view, names, tip)) show_view(state, view);
}

void draw_zoom(ViewerState& viewer) {
    const SliderRange range{100 * least_magnification(viewer), 101 * most_magnification(viewer), true};
    if (double percent = 100 * magnification(viewer);
        slider_field("Zoom", percent, range, is_zoomed(viewer) ? "%.0f%%" : "Fit, %.0f%%",
                     "Ctrl+wheel or Z; 0 fits. Large pixels show their values. The render goes on")) {
        magnify_about(viewer, middle_of(image_area(viewer)), percent / 100);
    }
}

/// The end bins also hold all that is beyond them, so they do not set the height.
void draw_channel(const Canvas& canvas, const Box& box, const Histogram& histogram, int channel, ImU32 color) {
    uint32_t most = 1;
    for (const glm::uvec3 count : std::span(histogram.counts).subspan(1, Histogram::bins - 2)) {
        most = std::max({most, count.r, count.g, count.b});
    }
    glm::vec2 last(0);
    for (int bin = 0; bin < Histogram::bins; ++bin) {
        const float height = std::sqrt(std::min(static_cast<float>(histogram.counts[bin][channel]) / most, 1.0f));
        const glm::vec2 low = box.at({static_cast<float>(bin) / Histogram::bins, 1 - height});
        const glm::vec2 high = box.at({static_cast<float>(bin + 1) / Histogram::bins, 1});
        const glm::vec2 top((low.x + high.x) / 2, low.y);
        canvas.fill(low, high, with_alpha(color, 44));
        if (bin > 0) canvas.line(last, top, color);
        last = top;
    }
}

void draw_histogram(const OnShow& shown) {
    const Box chart = add_chart(84);
    tooltip("How many pixels have each linear value, counted on an even grid");
    if (!shown.histogram) return;
    const Histogram& histogram = *shown.histogram;
    const Canvas canvas(ImGui::GetWindowDrawList());
    const Box box{chart.low + scaled(8), chart.high - glm::vec2(scaled(8), scaled(21))};

    const ColorScale axis{.low = histogram.low, .high = histogram.high, .logarithmic = histogram.logarithmic};
    const auto mark = [&](float share, const std::string& label) {
        const float x = std::round(box.at({share, 0}).x);
        canvas.line({x, box.low.y}, {x, box.high.y}, palette::control);
        canvas.text({x, box.high.y + scaled(3)}, {share == 0 || share == 1 ? share : 0.5f, 0}, label, palette::faint);
    };
    mark(0, format_value(axis.low, 2));
    mark(1, format_value(axis.high, 2));
    if (shown.view == View::picture) {
        const float grey = middle_grey(shown.coloring.look);
        mark(axis.share_of(grey), "Grey " + format_value(grey, 2));
    } else {
        mark(0.5f, format_value(axis.value_at(0.5f), 2));
    }

    const bool is_one_number = shown.view == View::depth || shown.view == View::samples || shown.view == View::noise;
    if (is_one_number) return draw_channel(canvas, box, histogram, 0, palette::text);
    for (int channel = 0; channel < 3; ++channel)
        draw_channel(canvas, box, histogram, channel, channel_colors[channel]);
}

/// A column for each channel: its value over its standard error.
void draw_reading(const PixelReading& reading) {
    const Box chart = add_chart(48);
    tooltip(fmt::format("Linear red, green and blue from {} samples, each with its standard error",
                        format_count(reading.samples)));
    const Canvas canvas(ImGui::GetWindowDrawList());
    for (int channel = 0; channel < 3; ++channel) {
        const glm::vec2 middle = chart.at({(static_cast<float>(channel) + 0.5f) / 3, 0.54f});
        canvas.text(middle, {0.5f, 1}, format_value(reading.color[channel]), channel_colors[channel], Font::body);
        if (!reading.standard_error) continue;
        canvas.text(middle, {0.5f, -0.1f}, "± " + format_value((*reading.standard_error)[channel], 2), palette::faint);
    }
}

std::string percent_in_words(double share) {
    return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string details_of(const PathStep& step, const LightPathVertex& vertex) {
    const auto triple = [](glm::dvec3 v) {
        return fmt::format("{}, {}, {}", format_value(v.x, 3), format_value(v.y, 3), format_value(v.z, 3));
    };
    std::string details = step.place + (step.material.empty() ? "" : ", of " + step.material);
    details += vertex.event == PathEvent::escaped ? "\nTowards " + triple(vertex.direction)
                                                  : "\nAt " + triple(vertex.position);
    details += "\nWeight on arrival " + triple(vertex.throughput);
    if (!step.light.empty()) details += fmt::format("\n{} of the light, {}", percent_in_words(step.share), step.light);
    return details;
}

/// Returns whether the cursor is on it.
bool draw_step(int index, const PathStep& step, const LightPathVertex& vertex) {
    ImGui::PushID(index);
    ImGui::Selectable("##step", false, 0, {0, scaled(33)});
    ImGui::PopID();
    const bool hovered = ImGui::IsItemHovered();
    const Box row{from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
    tooltip(details_of(step, vertex));

    ImDrawList* list = ImGui::GetWindowDrawList();
    const Canvas canvas(list);
    const glm::vec2 number = row.at({0, 0.5f}) + glm::vec2(scaled(14), 0),
                    words = number + glm::vec2(scaled(18), scaled(1));
    const bool brings_light = step.share > 0;
    canvas.disk(number, scaled(10), brings_light ? palette::accent : palette::pressed);
    canvas.text(number, {0.5f, 0.5f}, std::to_string(index + 1), brings_light ? palette::backdrop : palette::text);
    if (brings_light) {
        canvas.text({row.high.x - scaled(4), words.y}, {1, 1}, percent_in_words(step.share), palette::accent,
                    Font::body);
    }
    list->PushClipRect({row.low.x, row.low.y}, {row.high.x - scaled(brings_light ? 46 : 4), row.high.y}, true);
    canvas.text(words, {0, 1}, step.place, palette::text, Font::body);
    canvas.text(words, {0, 0}, (step.material.empty() ? "" : step.material + ": ") + step.event, palette::faint);
    list->PopClipRect();
    return hovered;
}

void draw_path(Inspector& inspector, const Explanation& explanation) {
    const LightPath& path = explanation.path;
    heading("BRIGHTEST PATH");
    paragraph(explanation.story.summary);
    if (explanation.share_of_pixel() > 0) {
        hint(fmt::format("The brightest of {} samples, and {} of the pixel's light.", format_count(path.searched),
                         percent_in_words(explanation.share_of_pixel())));
        tooltip(fmt::format("Sample {} of seed {}. The path's value is {}, {}, {}", path.sample, path.seed,
                            format_value(path.value.r), format_value(path.value.g), format_value(path.value.b)));
    }
    if (explanation.serial != inspector.shown.film.serial) hint("The render has started again since.");

    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(path.vertices.size()));
    while (rows.Step()) {
        for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
            if (draw_step(i, explanation.story.steps[i], path.vertices[i])) inspector.state.marked_step = i;
        }
    }
}

void draw_explanation(Inspector& inspector, const Explanation& explanation) {
    heading(fmt::format("PIXEL {}, {}", explanation.pixel.x, explanation.pixel.y));
    draw_reading(explanation.reading);
    readout("Object", explanation.object.empty() ? "None" : explanation.object, "What the middle of the pixel sees");
    if (!explanation.material.empty()) readout("Material", explanation.material, "The Scene tab edits it");
    draw_path(inspector, explanation);
    if (button("Hide the path", "Esc")) inspector.explainer.dismiss();
}

}  // namespace

void draw_inspect_tab(Inspector& inspector) {
    inspector.state.marked_step.reset();
    heading("IMAGE");
    draw_view_choice(inspector.state);
    draw_zoom(inspector.workspace.state);
    draw_histogram(inspector.shown);

    if (const std::optional<Explanation>& explanation = inspector.explainer.explanation()) {
        return draw_explanation(inspector, *explanation);
    }
    const std::optional<HoveredPixel>& hovered = inspector.hovered();
    heading(hovered ? fmt::format("PIXEL {}, {}", hovered->pixel.x, hovered->pixel.y) : "PIXEL");
    if (hovered) draw_reading(hovered->reading);
    if (inspector.explainer.pending()) return hint("Its samples are traced again once it has any at full size...");
    hint(
        "Point at a pixel for its value and standard error. Click it for its object, its material and the path of its "
        "brightest sample: that is where a firefly comes from.");
}

}  // namespace tintype::viewer
