#include "frames/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/digest.h"
#include "core/files.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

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

std::string entry_for(const fs::path& output, const Job& job) {
    Description description;
    description.add(digest_of(read_file(output)), job.settings, job.recipe);
    return digest_of(description.text());
}

}  // namespace

Ledger::Ledger(const fs::path& output)
    : file_(output.parent_path() / fmt::format(".{}.frames", output.filename().string())) {
    try {
        std::istringstream lines(read_file(file_));
        for (std::string line; std::getline(lines, line);) entries_.insert(line);
    } catch (const Error&) {
        entries_.clear();
    }
}

bool Ledger::has_finished(const Job& job) const {
    try {
        return std::ranges::all_of(job.outputs,
                                   [&](const fs::path& output) { return entries_.contains(entry_for(output, job)); });
    } catch (const Error&) {
        return false;
    }
}

void Ledger::record(const Job& job) {
    for (const fs::path& output : job.outputs) entries_.insert(entry_for(output, job));
    std::string text;
    for (const std::string& entry : entries_) text += entry + '\n';
    write_file(file_, text);
}

}  // namespace tintype
