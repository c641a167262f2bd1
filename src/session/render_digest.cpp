#include "session/render_digest.h"

#include <fmt/core.h>

#include <type_traits>

#include "core/digest.h"
#include "import/fingerprint.h"

namespace tintype {
namespace {

/// Writes values down without loss. Each struct is taken apart by a binding, which stops compiling if it gains a field.
class Description {
public:
    template <class... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

    const std::string& text() const { return text_; }

private:
    template <class Value>
    void add_one(const Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            add(static_cast<int>(value));
        } else {
            text_ += fmt::format("{}\n", value);
        }
    }

    template <class Value>
    void add_one(const std::optional<Value>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    void add_one(const glm::dvec3& vector) { add(vector.x, vector.y, vector.z); }
    void add_one(const glm::vec3& color) { add(color.r, color.g, color.b); }
    void add_one(const Shard& shard) { add(shard.index, shard.count); }

    void add_one(const Camera& camera) {
        const auto& [name, eye, target, up, mirrored, projection, axis, fov, extent, shift, pixel_aspect, resolution,
                     aspect, aperture, focus, clip] = camera;
        add(eye, target, up, mirrored, projection, axis, fov, extent, aperture, focus, clip);
        if (!has_plain_lens(camera)) add(shift.x, shift.y, pixel_aspect);
    }

    void add_one(const glm::ivec2& size) { add(size.x, size.y); }
    void add_one(std::monostate /*unset*/) {}

    /// Those that affect the samples, or else the others. A newer setting counts only if it has been changed, so that
    /// older ledgers stay good.
    void add_rows(const Settings& settings, bool of_samples) {
        for (const Setting& setting : all_settings()) {
            if ((setting.affects == Setting::Affects::samples) != of_samples) continue;
            const SettingValue value = setting.get(settings);
            if (setting.in_every_exr) {
                if (setting.member.is_optional) add(value != SettingValue());
                std::visit([&](const auto& held) { add_one(held); }, value);
            } else if (value != setting.get({})) {
                add(setting.option, setting.text(settings));
            }
        }
    }

    void add_one(const RenderSettings& settings) {
        add(settings.camera);
        add_rows({settings}, true);
    }

    void add_one(const SceneSource& source) {
        const auto& [file, import, environment, edits, up_axis, is_in_a_program] = source;
        add(import.frame_time, import.variant, edits, environment_file(source) ? std::nullopt : environment);
        for (const auto& [name, value] : import.defines) add(name, value);
        if (up_axis) add(*up_axis);
        if (!import.animation.empty() || !import.default_material.empty() || import.crease_angle)
            add(import.animation, import.default_material, import.crease_angle);
        if (import.point_size) add(*import.point_size);
    }

    /// All but the scene.
    void add_one(const Recipe& recipe) {
        add_rows(settings_of(recipe, {}), false);
        add(recipe.shard);
        for (const FilmLayer layer : recipe.layers) add(layer);
    }

    std::string text_;
};

std::string finish(Description& description, const Recipe& recipe, const RenderSettings& settings) {
    constexpr int first_revision_with_ledgers = 1;  // whose entries must stay good while their pictures do
    description.add(recipe);
    for (const std::string& name :
         corrections_since(first_revision_with_ledgers, recipe.fingerprint.drawing, settings)) {
        description.add(name);
    }
    return digest_of(description.text());
}

}  // namespace

std::string digest_of(const Recipe& recipe, const RenderSettings& settings) {
    Description description;
    description.add(settings, digest_of(recipe.fingerprint), recipe.source);
    return finish(description, recipe, settings);
}

std::string digest_as_loaded(const Recipe& recipe, const RenderSettings& settings) {
    Description description;
    description.add(settings);
    for (const auto& [part, digest] : recipe.fingerprint.loaded.parts) {
        if (bears_on(part, settings)) description.add(digest);
    }
    return finish(description, recipe, settings);
}

}  // namespace tintype
