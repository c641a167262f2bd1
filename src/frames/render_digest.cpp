#include "frames/render_digest.h"

#include <fmt/core.h>

#include <type_traits>

#include "core/digest.h"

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
    void add_one(const Shard& shard) { add(shard.index, shard.count); }

    void add_one(const Camera& camera) {
        const auto& [name, eye, target, up, mirrored, projection, axis, fov, extent, aspect, aperture, focus, clip] =
            camera;
        add(eye, target, up, mirrored, projection, axis, fov, extent, aperture, focus, clip);
    }

    void add_one(const RenderSettings& settings) {
        const auto& [camera, size, bounces, seed, sampler, filter, transparent, repair, adaptive] = settings;
        add(camera, size.x, size.y, bounces, seed, sampler, filter, transparent, repair, adaptive);
    }

    void add_one(const Recipe& recipe) {
        const auto& [source, fingerprint, look, layers, denoise, target, seconds] = recipe;
        add(digest_of(fingerprint), source.import.frame_time, source.import.variant, source.edits);
        add(environment_file(source) ? std::nullopt : source.environment);
        add(look.exposure, look.tone_map, denoise, target.samples, target.seconds, target.noise_percent, target.shard);
        for (const FilmLayer layer : layers) add(layer);
    }

    std::string text_;
};

}  // namespace

std::string digest_of(const Recipe& recipe, const RenderSettings& settings) {
    Description description;
    description.add(settings, recipe);
    return digest_of(description.text());
}

}  // namespace tintype
