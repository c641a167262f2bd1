#include "import/gltf/animation.h"

#include <fmt/core.h>

#include <array>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <numeric>

#include "core/text.h"
#include "import/gltf/accessor.h"
#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

using Value = std::vector<double>;

/// The keys around a moment.
struct Interval {
    size_t before = 0, after = 0;
    double seconds = 0;  // from one to the other
    double t = 0;        // 0 at `before`, 1 at `after`
    size_t keys = 0;     // in all
};

Interval find_interval(Document& document, const Json& input, double now) {
    const size_t keys = count_items(document, input, {"SCALAR"});
    const std::vector<float> times = read_finite_table(document, input, {"SCALAR"}).values;
    if (times.empty() || !std::ranges::is_sorted(times)) input.fail("the key times do not increase");
    const size_t next = std::upper_bound(times.begin(), times.end(), now) - times.begin();
    if (next == 0) return {.keys = keys};
    if (next == keys) return {.before = next - 1, .after = next - 1, .keys = keys};
    const double start = times[next - 1], seconds = times[next] - start;
    return {next - 1, next, seconds, (now - start) / seconds, keys};
}

Value lerp(Value a, const Value& b, double t) {
    for (size_t i = 0; i < a.size(); ++i) a[i] += (b[i] - a[i]) * t;
    return a;
}

Value slerp(const Value& a, const Value& b, double t) {
    const auto rotation = [](const Value& v) { return glm::normalize(glm::dquat(v[3], v[0], v[1], v[2])); };
    const glm::dquat q = glm::slerp(rotation(a), rotation(b), t);
    return {q.x, q.y, q.z, q.w};
}

/// A cubic Hermite segment, whose slopes are per second.
Value hermite(Value from, const Value& leaving, const Value& arriving, const Value& to, const Interval& interval) {
    const double t = interval.t, s = 1 - t;
    for (size_t i = 0; i < from.size(); ++i) {
        from[i] +=
            (to[i] - from[i]) * t * t * (3 - 2 * t) + interval.seconds * s * t * (s * leaving[i] - t * arriving[i]);
    }
    return from;
}

Value sample(Document& document, const Json& sampler, const Interval& at, bool is_rotation) {
    const Json output = sampler["output"];
    const AccessorTypes types{"VEC4", "VEC3", "VEC2", "SCALAR"};
    const std::string_view method = sampler["interpolation"].text("LINEAR");
    const size_t rows = at.keys * (method == "CUBICSPLINE" ? 3 : 1);  // slope in, value, slope out
    const size_t count = count_elements(document, output, types), per_row = count / rows;
    if (per_row == 0 || per_row > max_morph_targets || count % rows != 0) {
        output.fail(fmt::format("{} values do not fit {} keys", count, at.keys));
    }
    const auto row = [&](size_t i) {
        std::vector<uint32_t> elements(per_row);
        std::iota(elements.begin(), elements.end(), i * per_row);
        const std::vector<float> numbers = read_finite_table(document, output, types, elements).values;
        return Value(numbers.begin(), numbers.end());
    };

    if (method == "STEP") return row(at.before);
    if (method == "LINEAR") {
        const Value from = row(at.before), to = row(at.after);
        return is_rotation && from.size() == 4 ? slerp(from, to, at.t) : lerp(from, to, at.t);
    }
    if (method == "CUBICSPLINE") {
        return hermite(row(3 * at.before + 1), row(3 * at.before + 2), row(3 * at.after), row(3 * at.after + 1), at);
    }
    sampler["interpolation"].fail(fmt::format("there is no interpolation \"{}\"", method),
                                  "use STEP, LINEAR or CUBICSPLINE");
}

/// The JSON Pointer of what a channel moves, or nothing if an unknown extension decides that.
std::string target_pointer(const Document& document, const Json& target) {
    if (const Json pointer = target.extension("KHR_animation_pointer")["pointer"]) return std::string(pointer.text());
    if (!target["node"]) return "";
    return fmt::format("/nodes/{}/{}", document["nodes"].index(target["node"]), target["path"].text());
}

/// By JSON Pointer.
std::map<std::string, Value> sample_animations(Document& document, std::optional<size_t> only, double seconds,
                                               Warnings& warnings) {
    std::map<std::string, Value> pose;
    std::map<uint64_t, Interval> intervals;  // by accessor, since most samplers share their times
    for (size_t clip = 0; clip < document["animations"].size(); ++clip) {
        if (only && clip != *only) continue;
        const Json animation = document["animations"].at(clip);
        std::vector<std::pair<std::string, Json>> samplers;
        for (const Json& channel : animation["channels"].items()) {
            const std::string pointer = target_pointer(document, channel["target"]);
            if (!pointer.empty()) samplers.emplace_back(pointer, animation["samplers"].follow(channel["sampler"]));
        }
        if (std::ranges::any_of(samplers, [&](const auto& entry) { return pose.contains(entry.first); })) {
            warnings.add(animation.problem("an animation that moves the same things as an earlier one is not played"));
            continue;
        }
        for (const auto& [pointer, sampler] : samplers) {
            const auto [interval, is_new] = intervals.try_emplace(sampler["input"].integer());
            if (is_new) interval->second = find_interval(document, sampler["input"], seconds);
            pose[pointer] = sample(document, sampler, interval->second, pointer.ends_with("/rotation"));
        }
    }
    return pose;
}

}  // namespace

std::vector<AnimationClip> list_clips(Document& document) {
    std::vector<AnimationClip> clips;
    try {
        for (const Json& animation : document["animations"].items()) {
            AnimationClip clip{std::string(animation["name"].text(""))};
            for (const Json& sampler : animation["samplers"].items()) {
                const size_t keys = count_items(document, sampler["input"], {"SCALAR"});
                if (keys == 0) continue;
                const std::array final_key{static_cast<uint32_t>(keys - 1)};
                const Table time = read_finite_table(document, sampler["input"], {"SCALAR"}, final_key);
                clip.seconds = std::max<double>(clip.seconds, time.values.front());
            }
            clips.push_back(std::move(clip));
        }
    } catch (const Error&) {
        return clips;  // a broken animation is reported when it is played, and does not spoil the rest pose
    }
    return clips;
}

std::optional<size_t> choose_clip(const Document& document, const std::vector<AnimationClip>& clips,
                                  const std::string& choice) {
    if (choice.empty() || clips.empty()) return std::nullopt;
    if (const auto named = std::ranges::find(clips, choice, &AnimationClip::name); named != clips.end())
        return named - clips.begin();
    if (const std::optional<uint64_t> index = parse_whole(choice); index && *index < clips.size()) return index;
    document.root().fail(
        fmt::format("there is no animation \"{}\"", choice),
        fmt::format("use a name that `tintype info` lists, or an index from 0 to {}", clips.size() - 1));
}

void freeze_animation(Document& document, std::optional<size_t> clip, double seconds, Warnings& warnings) {
    for (const auto& [pointer, value] : sample_animations(document, clip, seconds, warnings)) {
        if (!document.tree().assign(pointer, value, value.size() > 1 || pointer.ends_with("/weights"))) {
            warnings.add(document["animations"].problem(fmt::format("there is no \"{}\" to animate", pointer)));
        }
    }
}

}  // namespace tintype::gltf
