#include "scene/settings.h"

#include <fmt/core.h>

#include <array>
#include <cfloat>

#include "core/error.h"
#include "core/text.h"

namespace tintype {
namespace {

using Type = Setting::Type;
using enum Setting::Affects;

/// Reads and writes a member of Settings, whatever its type.
template <auto pointer>
constexpr Setting::Member member() {
    using Stored = std::remove_reference_t<decltype(Settings{}.*pointer)>;
    using Value = decltype(std::optional(Stored{}))::value_type;
    constexpr Type type = std::is_same_v<Value, bool>       ? Type::flag
                          : std::is_enum_v<Value>           ? Type::choice
                          : std::is_integral_v<Value>       ? Type::whole
                          : std::is_floating_point_v<Value> ? Type::real
                                                            : Type::size;
    using Held = std::conditional_t<type == Type::choice || type == Type::whole, uint64_t, Value>;
    const auto get = [](const Settings& settings) {
        const std::optional<Value> value = settings.*pointer;
        return value ? SettingValue(static_cast<Held>(*value)) : SettingValue();
    };
    const auto set = [](Settings& settings, const SettingValue& value) {
        Stored& stored = settings.*pointer = {};
        if (const auto* held = std::get_if<Held>(&value)) stored = static_cast<Value>(*held);
        if constexpr (type == Type::real) {
            if (const auto* number = std::get_if<double>(&value)) stored = static_cast<Value>(*number);
        }
    };
    return {type, !std::is_same_v<Stored, Value>, get, set,
            [](const Settings& settings) -> const void* { return &(settings.*pointer); }};
}

constexpr std::array<std::string_view, 2> sampler_words{"sobol", "philox"};
constexpr std::array<std::string_view, 3> filter_words{"box", "tent", "gaussian"};
constexpr std::array<std::string_view, 2> caustics_words{"auto", "off"};
constexpr std::array<std::string_view, 3> guiding_words{"auto", "on", "off"};
constexpr double above_zero = DBL_MIN;

// The frames' ledger digests these in order, so a new row may go anywhere but the old ones keep their order.
// clang-format off
constexpr auto table = std::to_array<Setting>({
    {.member = member<&Settings::resolution>(), .affects = samples, .label = "resolution",
     .option = "--resolution", .key = "resolution",
     .placeholder = "WxH", .help = "Size in pixels [{}]",
     .range = {1, max_image_side}, .tolerated = {{1, INT32_MAX}}, .in_every_exr = true},

    {.member = member<&Settings::max_bounces>(), .affects = samples, .label = "bounce limit",
     .option = "--max-bounces", .key = "max_bounces", .attribute = "maxBounces",
     .placeholder = "N|none", .help = "0 is emission alone, 1 direct light [the scene's, else none]",
     .range = {0, 65535}, .tolerated = {{0, INT32_MAX}}, .unset_word = "none", .in_every_exr = true},

    {.member = member<&Settings::seed>(), .affects = samples, .label = "seed",
     .option = "--seed", .key = "seed", .attribute = "seed",
     .placeholder = "N", .help = "Chooses the random numbers [the scene's, else 0]",
     .range = {0, 0x1p64}, .in_every_exr = true},

    {.member = member<&Settings::sampler>(), .affects = samples, .label = "sampler",
     .option = "--sampler", .key = "sampler", .attribute = "sampler",
     .placeholder = "sobol|philox", .help = "Stratified or independent samples [the scene's, else sobol]",
     .words = sampler_words, .in_every_exr = true},

    {.member = member<&Settings::filter>(), .affects = samples, .label = "filter",
     .option = "--filter", .key = "filter", .attribute = "filter",
     .placeholder = "box|tent|gaussian", .help = "Pixel filter [the scene's, else gaussian]",
     .words = filter_words, .in_every_exr = true},

    {.member = member<&Settings::transparent>(), .affects = samples, .label = "transparency",
     .option = "--transparent", .key = "transparent", .attribute = "transparent",
     .help = "Hide the environment; alpha is coverage", .in_every_exr = true},

    {.member = member<&Settings::repair_normals>(), .affects = samples, .label = "normal repair",
     .option = "--repair-normals", .key = "repair_normals", .attribute = "repairNormals",
     .placeholder = "on|off", .help = "Fix black patches and jagged shadows [off for pbrt and Mitsuba]",
     .in_every_exr = true},

    {.member = member<&Settings::adaptive>(), .affects = samples, .label = "adaptive sampling",
     .option = "--adaptive", .attribute = "adaptive",
     .help = "Spend samples where the image is noisiest; slightly biased", .in_every_exr = true},

    {.member = member<&Settings::caustics>(), .affects = samples, .label = "caustics",
     .option = "--caustics", .key = "caustics", .attribute = "caustics",
     .placeholder = "auto|off", .help = "Find light that comes by glass and mirrors [the scene's, else auto]",
     .words = caustics_words},

    {.member = member<&Settings::guiding>(), .affects = samples, .label = "path guiding",
     .option = "--guiding", .key = "guiding", .attribute = "guiding",
     .placeholder = "auto|on|off", .help = "Learn where light comes from [the scene's, else auto]",
     .words = guiding_words},

    {.member = member<&Settings::exposure>(), .affects = picture, .label = "exposure",
     .option = "--exposure", .key = "exposure", .attribute = "exposure",
     .placeholder = "STOPS", .help = "Brightens the window, PNG and JPEG [the scene's, else 0]",
     .range = {-max_exposure, max_exposure}, .tolerated = {{-1000, 1000}}, .in_every_exr = true},

    {.member = member<&Settings::tone_map>(), .affects = picture, .label = "tone curve",
     .option = "--tonemap", .key = "tonemap", .attribute = "toneMap",
     .placeholder = "agx|aces|neutral|srgb", .help = "Tone curve of the window, PNG and JPEG [the scene's, else agx]",
     .words = tone_map_names, .in_every_exr = true},

    {.member = member<&Settings::denoise>(), .affects = picture, .label = "denoising",
     .option = "--denoise", .attribute = "denoise",
     .help = "Denoise what is shown; an EXR gets it as a layer of its own", .in_every_exr = true},

    {.member = member<&Settings::samples>(), .affects = stopping, .label = "count of samples",
     .option = "--spp", .key = "samples", .attribute = "target:samples",
     .placeholder = "N", .help = "Samples a pixel, in all [{}]",
     .range = {1, max_samples_per_pixel}, .in_every_exr = true},

    {.member = member<&Settings::seconds>(), .affects = stopping, .label = "time limit",
     .option = "--time", .attribute = "target:seconds",
     .placeholder = "SECONDS", .help = "Time spent rendering in this run, not counting loading",
     .range = {above_zero, max_seconds}, .tolerated = {{0, 1e15}}, .in_every_exr = true},

    {.member = member<&Settings::noise_percent>(), .affects = stopping, .label = "noise limit",
     .option = "--noise", .attribute = "target:noise",
     .placeholder = "PERCENT", .help = "Relative standard error of the image",
     .range = {above_zero, 100}, .tolerated = {{0, DBL_MAX}}, .in_every_exr = true},
});
// clang-format on

bool is_within(const SettingValue& value, Setting::Range range) {
    const auto within = [&](double number) { return number >= range.least && number <= range.most; };
    if (const auto* whole = std::get_if<uint64_t>(&value)) return within(static_cast<double>(*whole));
    if (const auto* number = std::get_if<float>(&value)) return within(*number);
    if (const auto* number = std::get_if<double>(&value)) return within(*number);
    if (const auto* size = std::get_if<glm::ivec2>(&value)) return within(size->x) && within(size->y);
    return true;
}

bool is_resolution(glm::ivec2 size) {
    return is_within(size, {1, max_image_side}) && static_cast<uint64_t>(size.x) * size.y <= max_image_pixels;
}

std::optional<SettingValue> parse_size(std::string_view text) {
    const size_t times = text.find('x');
    if (times == std::string_view::npos) return std::nullopt;
    const auto side = [](std::string_view digits) {
        return std::min<uint64_t>(parse_whole(digits).value_or(0), INT32_MAX);
    };
    const glm::ivec2 size(side(text.substr(0, times)), side(text.substr(times + 1)));
    return is_resolution(size) ? std::optional(size) : std::nullopt;
}

}  // namespace

std::span<const Setting> all_settings() { return table; }

std::string Setting::text(const Settings& settings) const {
    const SettingValue value = get(settings);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "on" : "off";
    if (const auto* whole = std::get_if<uint64_t>(&value)) {
        return words.empty() ? std::to_string(*whole) : std::string(words[*whole]);
    }
    if (const auto* number = std::get_if<float>(&value)) return fmt::format("{}", *number);
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    if (const auto* size = std::get_if<glm::ivec2>(&value)) return fmt::format("{}x{}", size->x, size->y);
    return std::string(unset_word);
}

std::optional<SettingValue> Setting::parse(std::string_view text) const {
    const std::string word = lower_case(text);
    if (!word.empty() && word == unset_word) return SettingValue();
    std::optional<SettingValue> number;
    switch (member.type) {
        case Type::flag: return word == "on" || word == "off" ? std::optional(word == "on") : std::nullopt;
        case Type::size: return parse_size(word);
        case Type::choice: {
            const uint64_t index = std::ranges::find(words, word) - words.begin();
            return index < words.size() ? std::optional(index) : std::nullopt;
        }
        case Type::whole: number = parse_whole(word); break;
        case Type::real: number = parse_double(word); break;
    }
    return number && is_within(*number, range) ? number : std::nullopt;
}

std::string Setting::advice() const {
    switch (member.type) {
        case Type::flag: return "use on or off";
        case Type::choice: return "use one of " + join({words.begin(), words.end()});
        case Type::size:
            return fmt::format("use WIDTHxHEIGHT, such as 1920x1080, with 1 to {} pixels a side and at most {} in all",
                               max_image_side, max_image_pixels);
        case Type::whole:
            return fmt::format("use a whole number from {} to {}{}", range.least,
                               range.most < 0x1p64 ? static_cast<uint64_t>(range.most) : UINT64_MAX,
                               unset_word.empty() ? "" : fmt::format(", or \"{}\"", unset_word));
        case Type::real: break;
    }
    return range.least == above_zero ? fmt::format("use a number above 0 and up to {:g}", range.most)
                                     : fmt::format("use a number from {:g} to {:g}", range.least, range.most);
}

Settings SettingChoices::over(Settings others) const {
    for (const Setting* setting : given_) setting->member.set(others, setting->get(values_));
    return others;
}

void SettingChoices::check(const std::string& where) const {
    for (const Setting* row : given_) {
        if (!row->words.empty() || is_within(row->get(values_), row->tolerated.value_or(row->range))) continue;
        throw Error({where, fmt::format("the {} {} is out of range", row->label, row->text(values_)), row->advice()});
    }
}

void check_resolution(glm::ivec2 size) {
    if (is_resolution(size)) return;
    throw Error({"", fmt::format("the resolution {}x{} is out of range", size.x, size.y),
                 fmt::format("give a --resolution of 1 to {} pixels a side and at most {} in all", max_image_side,
                             max_image_pixels)});
}

}  // namespace tintype
