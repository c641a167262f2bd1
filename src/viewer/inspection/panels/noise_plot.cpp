#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "viewer/inspection/noise_axes.h"
#include "viewer/inspection/panels/canvas.h"
#include "viewer/inspection/panels/panels.h"

namespace tintype::viewer {
namespace {

struct Plot {
    Canvas canvas;
    Box box;
    const NoiseAxes& axes;

    glm::vec2 at(double seconds, double percent) const {
        return box.at({axes.seconds.share_of(seconds), 1 - axes.percent.share_of(percent)});
    }
    glm::vec2 at(const NoiseReading& reading) const { return at(reading.seconds, reading.percent); }
};

void draw_grid(const Plot& plot) {
    for (const Tick& tick : plot.axes.noise_ticks) {
        const float y = std::round(plot.box.at({0, 1 - tick.share}).y);
        plot.canvas.line({plot.box.low.x, y}, {plot.box.high.x, y}, palette::card);
        plot.canvas.text({plot.box.low.x - scaled(6), y}, {1, 0.5f}, tick.label, palette::faint);
    }
    for (const Tick& tick : plot.axes.time_ticks) {
        const float x = std::round(plot.box.at({tick.share, 0}).x);
        plot.canvas.line({x, plot.box.low.y}, {x, plot.box.high.y}, palette::card);
        plot.canvas.text({x, plot.box.high.y + scaled(3)}, {tick.share > 0.93f ? 1 : 0.5f, 0}, tick.label,
                         palette::faint);
    }
}

void draw_target(const Plot& plot, double percent) {
    const float y = std::round(plot.at(0, percent).y);
    plot.canvas.line({plot.box.low.x, y}, {plot.box.high.x, y}, with_alpha(palette::good, 170));
    plot.canvas.text({plot.box.low.x + scaled(4), y - scaled(1)}, {0, 1}, "Target " + format_value(percent, 3) + "%",
                     palette::good);
    if (plot.axes.arrival) {
        plot.canvas.dashes(plot.at(plot.axes.points.back()), plot.at(*plot.axes.arrival), palette::faint);
    }
}

void draw_curve(const Plot& plot) {
    const std::vector<NoiseReading>& points = plot.axes.points;
    for (size_t i = 1; i < points.size(); ++i) {
        plot.canvas.line(plot.at(points[i - 1]), plot.at(points[i]), palette::accent, scaled(2));
    }
    plot.canvas.disk(plot.at(points.back()) + 0.5f, scaled(3), palette::accent);
}

void explain_hovered(const Plot& plot) {
    if (!ImGui::IsItemHovered()) return;
    const auto distance = [&](const NoiseReading& point) {
        return std::abs(plot.at(point).x - ImGui::GetMousePos().x);
    };
    const NoiseReading& nearest = *std::ranges::min_element(plot.axes.points, {}, distance);
    plot.canvas.disk(plot.at(nearest) + 0.5f, scaled(3), palette::text);
    tooltip(fmt::format("{}% noise after {}, at {} spp", format_value(nearest.percent, 3),
                        format_duration(nearest.seconds), format_count(std::llround(nearest.samples))));
}

}  // namespace

void draw_noise_plot(const Workspace& workspace) {
    const Box chart = add_chart(112);
    const Canvas canvas(ImGui::GetWindowDrawList());
    const std::optional<double> target = workspace.state.limits.noise_percent;
    const std::optional<NoiseAxes> axes = noise_axes(workspace.forecast(), target);
    if (!axes) {
        const bool is_clean = workspace.status().film.noise == Noise{};
        return canvas.text(chart.at({0.5f, 0.5f}), {0.5f, 0.5f},
                           is_clean ? "This picture has no noise" : "Noise is plotted from the second sample",
                           palette::faint, Font::body);
    }
    const Plot plot{
        canvas, {chart.low + glm::vec2(scaled(44), scaled(10)), chart.high - glm::vec2(scaled(10), scaled(21))}, *axes};
    draw_grid(plot);
    if (target > 0.0) draw_target(plot, *target);
    draw_curve(plot);
    explain_hovered(plot);
}

}  // namespace tintype::viewer
