#include "scene/settings.h"

#include <fmt/core.h>

#include <array>
#include <cfloat>

#include "core/error.h"
#include "core/text.h"
#include "image/color_text.h"

namespace tintype {
namespace {

using Type = Setting::Type;
using enum Setting::Affects;

/// Reads and writes a member of Settings, whatever its type.
template <auto pointer>
constexpr Setting::Member member() {
    using Stored = std::remove_reference_t<decltype(Settings{}.*pointer)>;
    using Value = decltype(std::optional(Stored{}))::value_type;
    constexpr Type type = std::is_same_v<Value, bool>        ? Type::flag
                          : std::is_enum_v<Value>            ? Type::choice
                          : std::is_integral_v<Value>        ? Type::whole
                          : std::is_floating_point_v<Value>  ? Type::real
                          : std::is_same_v<Value, glm::vec3> ? Type::color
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

constexpr Setting::Member backdrop_member{
    .type = Type::color,
    .is_optional = false,
    .get =
        [](const Settings& settings) {
            const auto* look = std::get_if<EnvironmentLook>(&settings.backdrop);
            return look != nullptr ? SettingValue(static_cast<uint64_t>(*look))
                                   : std::get<glm::vec3>(settings.backdrop);
        },
    .set =
        [](Settings& settings, const SettingValue& value) {
            const auto* word = std::get_if<uint64_t>(&value);
            settings.backdrop =
                word != nullptr ? BackdropChoice(static_cast<EnvironmentLook>(*word)) : std::get<glm::vec3>(value);
        },
    .address = [](const Settings& settings) -> const void* { return &settings.backdrop; }};

constexpr std::array<std::string_view, 4> floor_words{"none", "shadow", "matte", "gloss"};
constexpr std::array<std::string_view, 2> backdrop_words{"environment", "blur"};
constexpr std::array<std::string_view, 2> bit_depth_words{"8", "16"};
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
     .help = "Hide the backdrop; alpha is coverage", .of_the_stage = true, .in_every_exr = true},

    {.member = member<&Settings::transparent_glass>(), .affects = samples, .label = "transparency of glass",
     .option = "--transparent-glass", .key = "transparent_glass", .attribute = "transparentGlass",
     .help = "With --transparent, clear glass lets the backdrop through", .of_the_stage = true},

    {.member = backdrop_member, .affects = samples, .label = "backdrop",
     .option = "--backdrop", .key = "backdrop", .attribute = "backdrop",
     .placeholder = "COLOUR|environment|blur", .help = "What the camera sees behind [the scene's, else environment]",
     .range = {0, 1}, .words = backdrop_words, .of_the_stage = true},

    {.member = member<&Settings::floor>(), .affects = samples, .label = "floor",
     .option = "--floor", .key = "floor", .attribute = "floor",
     .placeholder = "shadow|matte|gloss|none", .help = "An endless floor under the subject [the scene's, else none]",
     .words = floor_words, .of_the_stage = true},

    {.member = member<&Settings::floor_color>(), .affects = samples, .label = "floor's colour",
     .option = "--floor-color", .key = "floor_color", .attribute = "floorColor",
     .placeholder = "COLOUR", .help = "Its albedo [0.8, times a backdrop's colour if it catches shadows]",
     .range = {0, 1}, .of_the_stage = true},

    {.member = member<&Settings::floor_height>(), .affects = samples, .label = "floor's height",
     .option = "--floor-height", .key = "floor_height", .attribute = "floorHeight",
     .placeholder = "HEIGHT", .help = "Its place along the up axis [the subject's lowest point]",
     .range = {-1e11, 1e11}, .of_the_stage = true},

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

    {.member = member<&Settings::bit_depth>(), .affects = picture, .label = "bit depth",
     .option = "--bit-depth", .attribute = "bitDepth",
     .placeholder = "8|16", .help = "Bits in each channel of a PNG [8]",
     .words = bit_depth_words},

    {.member = member<&Settings::dither>(), .affects = picture, .label = "dithering",
     .option = "--dither", .attribute = "dither",
     .placeholder = "on|off", .help = "Hide the bands that 8 bits leave in a gradient [on]"},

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
    if (const auto* color = std::get_if<glm::vec3>(&value))
        return within(color->r) && within(color->g) && within(color->b);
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
    if (const auto* color = std::get_if<glm::vec3>(&value)) return color_text(*color);
    return std::string(unset_word);
}

std::optional<SettingValue> Setting::parse(std::string_view text) const {
    const std::string word = lower_case(text);
    if (!word.empty() && word == unset_word) return SettingValue();
    if (const uint64_t index = std::ranges::find(words, word) - words.begin(); index < words.size()) return index;
    std::optional<SettingValue> number;
    switch (member.type) {
        case Type::flag: return word == "on" || word == "off" ? std::optional(word == "on") : std::nullopt;
        case Type::size: return parse_size(word);
        case Type::choice: return std::nullopt;
        case Type::color: number = parse_color(word); break;
        case Type::whole: number = parse_whole(word); break;
        case Type::real: number = parse_double(word); break;
    }
    return number && is_within(*number, range) ? number : std::nullopt;
}

std::string Setting::advice() const {
    switch (member.type) {
        case Type::flag: return "use on or off";
        case Type::choice: return "use one of " + join({words.begin(), words.end()});
        case Type::color:
            return fmt::format("use {}{}white, black, '#rrggbb' in quotes, or linear R,G,B from 0 to 1", join(words),
                               words.empty() ? "" : ", ");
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
        if (std::holds_alternative<uint64_t>(row->get(values_)) && !row->words.empty()) continue;
        if (is_within(row->get(values_), row->tolerated.value_or(row->range))) continue;
        throw Error({where, fmt::format("the {} {} is out of range", row->label, row->text(values_)), row->advice()});
    }
}

Backing backing_of(const RenderSettings& settings) {
    const auto* color = settings.transparent ? nullptr : std::get_if<glm::vec3>(&settings.backdrop);
    if (color != nullptr) return {*color, true};
    return {.has_loose_light =
                settings.transparent && (settings.transparent_glass || settings.floor == FloorKind::shadow)};
}

Look look_for(Look look, const RenderSettings& settings) {
    look.backing = backing_of(settings);
    return look;
}

void check_resolution(glm::ivec2 size) {
    if (is_resolution(size)) return;
    throw Error({"", fmt::format("the resolution {}x{} is out of range", size.x, size.y),
                 fmt::format("give a --resolution of 1 to {} pixels a side and at most {} in all", max_image_side,
                             max_image_pixels)});
}

}  // namespace tintype
