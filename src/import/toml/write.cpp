#include "import/toml/write.h"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "core/text.h"
#include "import/toml/view.h"

namespace tintype::native {

void push_number(toml::array& items, double number) {
    if (std::abs(number) < 1e15 && number == std::trunc(number)) return items.push_back(static_cast<int64_t>(number));
    items.push_back(number);
}

void push_number(toml::array& items, float number) {
    push_number(items, parse_double(fmt::format("{}", number)).value_or(number));
}

toml::table& add_table(toml::table& parent, std::string_view key) {
    return *parent.emplace<toml::table>(key).first->second.as_table();
}

toml::table& append_table(toml::table& parent, std::string_view key) {
    return parent.emplace<toml::array>(key).first->second.as_array()->emplace_back<toml::table>();
}

void write_camera(toml::table& out, const Camera& camera) {
    put(out, "name", camera.name, "");
    put(out, "eye", camera.eye);
    put(out, "target", camera.target);
    put(out, "up", camera.up);
    put(out, "mirrored", camera.mirrored, false);
    if (camera.resolution) put(out, "resolution", glm::dvec2(*camera.resolution));
    if (camera.projection == Projection::panorama) {
        put(out, "panorama", true);
    } else if (camera.projection == Projection::orthographic) {
        put(out, "orthographic", camera.orthographic_extent);
    } else {
        put(out, "fov", camera.fov_degrees);
    }
    put(out, "fov_axis", fov_axis_names[static_cast<int>(camera.fov_axis)], fov_axis_names[0]);
    put(out, "shift", camera.shift, glm::dvec2(0));
    put(out, "pixel_aspect", camera.pixel_aspect, 1);
    put(out, "aperture", 2 * camera.aperture_radius, 0);
    put(out, "focus", camera.focus_distance);
    put(out, "near_clip", camera.near_clip, 0);
}

void write_settings(toml::table& out, const Settings& settings) {
    for (const Setting& setting : all_settings()) {
        if (setting.key.empty()) continue;
        const SettingValue value = setting.get(settings);
        const auto* whole = std::get_if<uint64_t>(&value);
        if (const auto* flag = std::get_if<bool>(&value)) {
            put(out, setting.key, *flag);
        } else if (const auto* number = std::get_if<float>(&value)) {
            put(out, setting.key, *number);
        } else if (const auto* length = std::get_if<double>(&value)) {
            put(out, setting.key, *length);
        } else if (const auto* size = std::get_if<glm::ivec2>(&value)) {
            put(out, setting.key, glm::dvec2(*size));
        } else if (whole != nullptr && setting.words.empty() && *whole <= largest_plain_integer) {
            put(out, setting.key, static_cast<int64_t>(*whole));
        } else if (const std::string text = setting.text(settings); !text.empty()) {
            put(out, setting.key, text);
        }
    }
}

std::string text_of(const toml::table& root) {
    const auto format = [&](toml::format_flags flags) {
        std::ostringstream text;
        text << toml::toml_formatter(root, flags) << '\n';
        return text.str();
    };
    // Beyond ASCII, toml++ escapes everything or nothing, and some control characters lie there.
    const std::string readable = format(toml::format_flags::allow_unicode_strings);
    std::string one_line = readable;
    std::erase(one_line, '\n');
    return printable(one_line) == one_line ? readable : format(toml::format_flags::none);
}

}  // namespace tintype::native
