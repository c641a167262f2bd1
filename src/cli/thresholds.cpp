#include "cli/thresholds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "cli/option_values.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

struct Metric {
    std::string_view name;
    std::optional<Fails> worse;  // unset if it can be wrong either way
    double least, most;
    std::string_view example;
};

constexpr std::array<Metric, 7> metrics{{{"flip", Fails::above, 0, 1, "0.05"},
                                         {"psnr", Fails::below, 0, unbounded, "35"},
                                         {"ssim", Fails::below, -1, 1, "0.95"},
                                         {"relative_mse", Fails::above, 0, unbounded, "0.01"},
                                         {"relative_error", Fails::above, 0, unbounded, "0.05"},
                                         {"brightness_ratio", std::nullopt, 0, unbounded, "1.02"},
                                         {"skipped_pixels", Fails::above, 0, unbounded, "0"}}};

std::string suggest_metric(std::string_view name) {
    std::array<std::string_view, metrics.size()> names;
    std::ranges::transform(metrics, names.begin(), &Metric::name);
    return suggest(name, names);
}

/// The fix for a `limit` that is not one of the metric's values.
std::string advice_on(const Metric& metric, std::string_view limit) {
    const std::string range = metric.most == unbounded ? fmt::format("of {:g} or more", metric.least)
                                                       : fmt::format("from {:g} to {:g}", metric.least, metric.most);
    const char* lead = limit.find(',') != std::string_view::npos ? "write decimals with a point, not a comma, and "
                       : limit.ends_with('%')                    ? "write a fraction, not a percentage, and "
                                                                 : "";
    return fmt::format("{}use a number {}, such as {}={}", lead, range, metric.name, metric.example);
}

}  // namespace

std::string_view word_for(Fails fails) { return fails == Fails::above ? "above" : "below"; }

Threshold OptionValue::threshold(Fails fails) const {
    const std::string text = lower_case(text_);
    const size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos)
        throw refusal(fmt::format("use METRIC=VALUE, such as {}", fails == Fails::above ? "flip=0.05" : "ssim=0.95"));
    if (sign != text.rfind('=')) throw refusal(fmt::format("repeat {} for each metric", option_));

    const std::string_view name = trim(std::string_view(text).substr(0, sign));
    const std::string_view number = trim(std::string_view(text).substr(sign + 1));
    const auto metric = std::ranges::find(metrics, name, &Metric::name);
    if (metric == metrics.end()) throw refusal(suggest_metric(name));
    if (metric->worse.value_or(fails) != fails) {
        throw refusal(fmt::format("a {} {} is better, so use --fail-{}", fails == Fails::above ? "higher" : "lower",
                                  name, word_for(*metric->worse)));
    }
    const std::optional<double> limit = parse_double(number);
    if (!limit || *limit < metric->least || *limit > metric->most) throw refusal(advice_on(*metric, number));
    return {std::string(name), fails, *limit};
}

std::string describe_failure(const Threshold& threshold, double value) {
    if (std::isnan(value)) {
        return fmt::format("{} cannot be computed for these images, so it fails the limit of {}", threshold.metric,
                           threshold.limit);
    }
    std::string shown = fmt::format("{:.6g}", value);
    if (threshold.passes(parse_double(shown).value_or(value))) shown = fmt::format("{}", value);  // rounding hid it
    return fmt::format("{} is {}, {} the limit of {}", threshold.metric, shown, word_for(threshold.fails),
                       threshold.limit);
}

}  // namespace tintype::cli
