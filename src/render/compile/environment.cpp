#include "render/compile/environment.h"

#include <algorithm>
#include <numbers>

#include "core/parallel.h"
#include "render/compile/cumulative.h"

namespace tintype {
namespace {

/// Of one texel in a row.
double solid_angle(glm::ivec2 size, size_t row) {
    const double step = std::numbers::pi / size.y;
    return 2 * std::numbers::pi / size.x * (std::cos(row * step) - std::cos((row + 1) * step));
}

}  // namespace

EnvironmentData compile_environment(const std::optional<Environment>& environment) {
    if (!environment) return {};
    const bool plain = environment->image.pixels.empty();
    const glm::ivec2 size = plain ? glm::ivec2(1) : environment->image.size;
    const auto width = static_cast<size_t>(size.x), height = static_cast<size_t>(size.y);
    EnvironmentData data{.size = size,
                         .texels = std::vector<kernel::Aligned4>(width * height),
                         .rows = std::vector<float>(height + 1),
                         .columns = std::vector<float>(height * (width + 1))};

    std::vector<double> row_power(height);
    for_each_index(height, [&](size_t y) {
        for (size_t i = y * width; i < (y + 1) * width; ++i) {
            const glm::vec3 radiance =
                environment->radiance * (plain ? glm::vec3(1) : glm::vec3(environment->image.pixels[i]));
            data.texels[i].value = glm::vec4(radiance, kernel::luminance(radiance));
            row_power[y] += data.texels[i].value.w;
        }
        row_power[y] *= solid_angle(size, y);
    });
    const double power = std::accumulate(row_power.begin(), row_power.end(), 0.0);

    // Scattered rays already find the even part of the sky, so light samples aim only at what exceeds the mean:
    // Karlik et al., "MIS Compensation" (2019).
    const double mean = power / (4 * std::numbers::pi);
    const auto columns_of = [&](size_t y) { return std::span(data.columns).subspan(y * (width + 1), width + 1); };
    for_each_index(height, [&](size_t y) {
        std::vector<double> excess(width);
        for (size_t x = 0; x < width; ++x) excess[x] = std::fmax(0, data.texels[y * width + x].value.w - mean);
        row_power[y] = accumulate_weights(excess, columns_of(y)) * solid_angle(size, y);
    });
    const double excess_power = accumulate_weights(row_power, data.rows);
    const auto luminance_of = [](const kernel::Aligned4& texel) { return texel.value.w; };
    data.levels = {.sampled_power = excess_power > 1e-3 * power ? excess_power : 0,
                   .mean = mean,
                   .peak = luminance_of(std::ranges::max(data.texels, {}, luminance_of))};

    for_each_index(height, [&](size_t y) {
        const std::span<const float> columns = columns_of(y);
        const float row_density = (data.rows[y + 1] - data.rows[y]) * static_cast<float>(width * height);
        for (size_t x = 0; x < width; ++x)
            data.texels[y * width + x].value.w = (columns[x + 1] - columns[x]) * row_density;
    });
    return data;
}

}  // namespace tintype
