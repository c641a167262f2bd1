#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "image/tone_map.h"
#include "kernel/models.h"
#include "scene/camera.h"

// What users choose about a render. Each member of Settings but the camera has a row in the table of settings.cpp, from
// which the command line, TOML's [render], the EXR header, the comparison of renders and the copied command all follow.

namespace tintype {

inline constexpr int max_image_side = 32768;
inline constexpr uint64_t max_image_pixels = uint64_t{1} << 28;
inline constexpr uint32_t max_samples_per_pixel = 0x7fffffff;
inline constexpr float max_exposure = 64;  // stops, either way
inline constexpr double max_seconds = 1e9;

enum class EnvironmentLook : uint8_t { sharp, blurred };

/// What the camera sees behind the subject: the environment, or a colour that no exposure or tone curve changes.
using BackdropChoice = std::variant<EnvironmentLook, glm::vec3>;

/// Everything besides the scene that decides the value of a sample, and which pixels take one.
struct RenderSettings {
    Camera camera;
    glm::ivec2 resolution{1280, 720};
    std::optional<uint32_t> max_bounces;  // unset leaves it to Russian roulette
    uint64_t seed = 0;
    SamplerKind sampler = SamplerKind::sobol;
    PixelFilter filter = PixelFilter::gaussian;
    bool transparent = false;
    bool repair_normals = true;
    bool adaptive = false;
    CausticsMode caustics = CausticsMode::automatic;
    GuidingMode guiding = GuidingMode::automatic;

    FloorKind floor = FloorKind::absent;
    std::optional<glm::vec3> floor_color;
    std::optional<double> floor_height;  // along the scene's up axis; unset, the subject rests on it
    BackdropChoice backdrop = EnvironmentLook::sharp;
    bool transparent_glass = false;

    bool operator==(const RenderSettings&) const = default;
};

/// What developing has to know about a film of these settings.
Backing backing_of(const RenderSettings& settings);
Look look_for(Look look, const RenderSettings& settings);

/// Rendering stops at the first one that is reached.
struct StopLimits {
    std::optional<uint32_t> samples;
    std::optional<double> seconds;
    std::optional<double> noise_percent;

    bool operator==(const StopLimits&) const = default;
};

struct Settings : RenderSettings, Look, StopLimits {
    bool denoise = false;
};

/// The monostate stands for an unset optional, and an enumeration is its number.
using SettingValue = std::variant<std::monostate, bool, uint64_t, float, double, glm::ivec2, glm::vec3>;

/// A row of the table.
struct Setting {
    enum class Type : uint8_t { flag, choice, whole, real, size, color };
    enum class Affects : uint8_t { samples, picture, stopping };

    struct Member {
        Type type;
        bool is_optional;
        SettingValue (*get)(const Settings&);
        void (*set)(Settings&, const SettingValue&);
        const void* (*address)(const Settings&);
    };

    /// The ends are included.
    struct Range {
        double least = 0, most = 0;
    };

    Member member;
    Affects affects;
    std::string_view label;                   // in messages
    std::string_view option, key, attribute;  // on the command line, in TOML and in an EXR; the last two may be empty
    std::string_view placeholder;             // of the option's value; with none, the option is a bare flag
    std::string_view help;                    // {} stands for a default that depends on the command
    Range range;                              // of a number, or of a size's sides
    std::optional<Range> tolerated;           // a wider one, for values that were computed rather than typed
    std::span<const std::string_view> words;  // of a choice, in its enumeration's order; or in place of a colour
    std::string_view unset_word;              // that unsets it
    bool of_the_stage = false;                // the help lists it there
    bool in_every_exr = false;                // version 1 has it; otherwise a file without it means the default

    SettingValue get(const Settings& settings) const { return member.get(settings); }

    /// As the command line takes it. Empty if it is unset, and there is no word for that.
    std::string text(const Settings& settings) const;

    /// The inverse. Unset if the text is not a value in range.
    std::optional<SettingValue> parse(std::string_view text) const;

    /// What `parse` takes, as the fix in an error.
    std::string advice() const;
};

std::span<const Setting> all_settings();

template <class Value, class Group>
const Setting& setting_of(Value Group::* member) {
    const Settings any;
    return *std::ranges::find(all_settings(), &(any.*member),
                              [&](const Setting& row) { return row.member.address(any); });
}

/// Those settings that a scene file, a command line or a caller has given.
class SettingChoices {
public:
    void set(const Setting& setting, const SettingValue& value) {
        setting.member.set(values_, value);
        given_.insert(&setting);
    }
    template <class Value, class Group>
    void set(Value Group::* member, const std::type_identity_t<Value>& value) {
        values_.*member = value;
        given_.insert(&setting_of(member));
    }
    void forget(const Setting& setting) {
        set(setting, setting.get({}));
        given_.erase(&setting);
    }

    bool has(const Setting& setting) const { return given_.contains(&setting); }
    template <class Value, class Group>
    bool has(Value Group::* member) const {
        return has(setting_of(member));
    }

    /// With the defaults where nothing was given.
    const Settings& operator*() const { return values_; }
    const Settings* operator->() const { return &values_; }

    Settings over(Settings others) const;

    /// Throws Error for a value that is not even tolerated.
    void check(const std::string& where) const;

private:
    Settings values_;
    std::set<const Setting*> given_;
};

/// Throws Error unless an image of that size can be rendered.
void check_resolution(glm::ivec2 size);

}  // namespace tintype
