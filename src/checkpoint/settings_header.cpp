#include "checkpoint/settings_header.h"

namespace tintype {
namespace {

using Type = Setting::Type;

/// `header` is an AttributeWriter or an AttributeReader.
void camera_fields(auto& header, auto& camera) {
    constexpr Interval length{-1e30, 1e30};  // loose, since whatever could be rendered must open again
    header.text("camera:name", camera.name);
    header.vector("camera:eye", camera.eye);
    header.vector("camera:target", camera.target);
    header.vector("camera:up", camera.up);
    header.flag("camera:mirrored", camera.mirrored);
    header.choice("camera:projection", camera.projection, projection_names);
    header.choice("camera:fovAxis", camera.fov_axis, fov_axis_names);
    header.number("camera:fov", camera.fov_degrees, {0, 180});
    header.number("camera:extent", camera.orthographic_extent, length);
    header.number("camera:aspect", camera.aspect);
    header.number("camera:aperture", camera.aperture_radius, length);
    header.number("camera:focusDistance", camera.focus_distance, length);
    header.number("camera:nearClip", camera.near_clip, length);
}

void lens_fields(auto& header, auto& camera) {
    header.number("camera:shiftX", camera.shift.x, {-1e30, 1e30});
    header.number("camera:shiftY", camera.shift.y, {-1e30, 1e30});
    header.number("camera:pixelAspect", camera.pixel_aspect, {1e-30, 1e30});
}

/// An attribute's int is too small for a seed.
bool is_stored_as_text(const Setting& setting) {
    return setting.member.type == Type::choice || setting.member.type == Type::color ||
           (setting.member.type == Type::whole && setting.range.most > INT32_MAX);
}

SettingValue read_value(const AttributeReader& header, const Setting& setting) {
    const std::string_view name = setting.attribute;
    if (is_stored_as_text(setting)) {
        if (const std::optional<SettingValue> value = setting.parse(header.text(name))) return *value;
        throw bad_attribute(name, header.has(name) ? fmt::format("is \"{:.40}\"", header.text(name)) : "is missing");
    }
    const auto read = [&](auto value, Interval bounds) {
        header.number(name, value, bounds);
        return SettingValue(value);
    };
    const auto [least, most] = setting.tolerated.value_or(setting.range);
    if (setting.member.type == Type::flag) return read(false, {0, 1});
    if (setting.member.type == Type::real) return read(0.0, {least, most});
    return read(uint64_t{0}, {0, most});  // a merge of partial passes has a target of no samples
}

}  // namespace

void write_settings(AttributeWriter& header, const Settings& settings) {
    camera_fields(header, settings.camera);
    if (!has_plain_lens(settings.camera)) lens_fields(header, settings.camera);
    for (const Setting& setting : all_settings()) {
        const auto write = [&]<class Value>(const Value& value) {
            if constexpr (std::is_arithmetic_v<Value>) header.number(setting.attribute, value);
        };
        if (setting.attribute.empty()) continue;
        is_stored_as_text(setting) ? header.text(setting.attribute, setting.text(settings))
                                   : std::visit(write, setting.get(settings));
    }
}

Settings read_settings(const AttributeReader& header) {
    Settings settings;
    camera_fields(header, settings.camera);
    if (header.has("camera:pixelAspect")) lens_fields(header, settings.camera);
    if (settings.camera.eye == settings.camera.target) throw bad_attribute("camera:target", "is at the eye");
    for (const Setting& setting : all_settings()) {
        const bool is_required = setting.in_every_exr && !setting.member.is_optional;
        if (setting.attribute.empty() || !(is_required || header.has(setting.attribute))) continue;
        setting.member.set(settings, read_value(header, setting));
    }
    return settings;
}

}  // namespace tintype
