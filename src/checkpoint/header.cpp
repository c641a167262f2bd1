#include "checkpoint/header.h"

#include <charconv>
#include <initializer_list>
#include <vector>

#include "checkpoint/file.h"
#include "checkpoint/names.h"
#include "checkpoint/places.h"
#include "core/text.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_list_items = 1'000'000;
constexpr size_t longest_path = 4096;
constexpr Interval length{-1e30, 1e30};  // loose, since whatever could be rendered must open again
constexpr Interval duration{0, 1e15};    // seconds, of however many runs together
constexpr Interval sample_count{0, max_samples_per_pixel};

// The fields that are stored as they are. `header` is an AttributeWriter or an AttributeReader.

void camera_fields(auto& header, auto& camera) {
    header.text("camera:name", camera.name);
    header.vector("camera:eye", camera.eye);
    header.vector("camera:target", camera.target);
    header.vector("camera:up", camera.up);
    header.flag("camera:mirrored", camera.mirrored);
    header.choice("camera:projection", camera.projection, saved_names::projection);
    header.choice("camera:fovAxis", camera.fov_axis, saved_names::fov_axis);
    header.number("camera:fov", camera.fov_degrees, {0, 180});
    header.number("camera:extent", camera.orthographic_extent, length);
    header.number("camera:aspect", camera.aspect);
    header.number("camera:aperture", camera.aperture_radius, length);
    header.number("camera:focusDistance", camera.focus_distance, length);
    header.number("camera:nearClip", camera.near_clip, length);
}

void settings_fields(auto& header, auto& settings) {
    camera_fields(header, settings.camera);
    header.number("maxBounces", settings.max_bounces, {.least = 0});
    header.choice("sampler", settings.sampler, saved_names::sampler);
    header.choice("filter", settings.filter, saved_names::filter);
    header.flag("transparent", settings.transparent);
    header.flag("repairNormals", settings.repair_normals);
    header.flag("adaptive", settings.adaptive);
}

void recipe_fields(auto& header, auto& recipe) {
    header.number("frameTime", recipe.source.import.frame_time);
    header.text("variant", recipe.source.import.variant);
    header.text("edits", recipe.source.edits);
    header.text("fingerprint:scene", recipe.fingerprint.scene);
    header.text("fingerprint:environment", recipe.fingerprint.environment);
    header.number("exposure", recipe.look.exposure, {-1000, 1000});
    header.choice("toneMap", recipe.look.tone_map, tone_map_names);
    header.flag("denoise", recipe.denoise);
    header.number("target:samples", recipe.target.samples, sample_count);
    header.number("target:seconds", recipe.target.seconds, duration);
    header.number("target:noise", recipe.target.noise_percent, {.least = 0});
    header.number("seconds", recipe.seconds, duration);
}

// Lists are text, which every tool shows and copies.

std::vector<std::string_view> split(std::string_view name, std::string_view text, char separator) {
    if (static_cast<size_t>(std::ranges::count(text, separator)) > most_list_items)
        throw bad_attribute(name, "is too long");
    std::vector<std::string_view> items;
    while (!text.empty()) {
        items.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(items.back().size() + 1, text.size()));
    }
    return items;
}

void append_item(std::string& list, std::string_view separator, std::string_view item) {
    if (!list.empty()) list += separator;
    list += item;
}

template <class Whole>
Whole parse_whole(std::string_view name, std::string_view text) {
    Whole value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && end == text.data() + text.size()) return value;
    throw bad_attribute(name, fmt::format("has \"{:.40}\" in place of a whole number", text));
}

/// The values of an item such as "seed 0 first 8 count 4", which must have just these keys.
std::vector<std::string_view> values_of(std::string_view name, std::string_view item,
                                        std::initializer_list<std::string_view> keys) {
    const std::vector<std::string_view> words = split(name, trim(item), ' ');
    std::vector<std::string_view> values;
    for (const std::string_view key : keys) {
        const size_t at = 2 * values.size();
        if (words.size() != 2 * keys.size() || words[at] != key)
            throw bad_attribute(name, fmt::format("has \"{:.80}\"", item));
        values.push_back(words[at + 1]);
    }
    return values;
}

void write_samples(AttributeWriter& header, const SampleSet& held) {
    std::string ranges, extras;
    for (const SampleRange& range : held.ranges) {
        append_item(ranges, "; ",
                    fmt::format("seed {} first {} {} {}", range.seed, range.first, range.whole() ? "count" : "pixels",
                                range.whole() ? range.count : range.pixels));
    }
    for (const ExtraSamples& extra : held.extras) {
        append_item(extras, "; ", fmt::format("seed {} most {} paths {}", extra.seed, extra.most, extra.paths));
        if (!extra.region) continue;
        const auto [low, high] = *extra.region;
        extras += fmt::format(" left {} top {} right {} bottom {}", low.x, low.y, high.x, high.y);
    }
    header.text("ranges", ranges);
    header.text("extraSamples", extras);
}

SampleRange parse_range(std::string_view item) {
    constexpr std::string_view name = "ranges";
    const bool whole = item.find("pixels") == std::string_view::npos;
    const auto values = values_of(name, item, {"seed", "first", whole ? "count" : "pixels"});
    SampleRange range{
        .seed = parse_whole<uint64_t>(name, values[0]), .first = parse_whole<uint32_t>(name, values[1]), .count = 1};
    (whole ? range.count : range.pixels) = parse_whole<uint32_t>(name, values[2]);
    return range;
}

ExtraSamples parse_extra(std::string_view item) {
    constexpr std::string_view name = "extraSamples";
    const size_t corners = item.find(" left ");
    const auto values = values_of(name, item.substr(0, corners), {"seed", "most", "paths"});
    ExtraSamples extra{.seed = parse_whole<uint64_t>(name, values[0]),
                       .most = parse_whole<uint32_t>(name, values[1]),
                       .paths = parse_whole<uint64_t>(name, values[2])};
    if (corners == std::string_view::npos) return extra;
    const auto edges = values_of(name, item.substr(corners), {"left", "top", "right", "bottom"});
    const auto edge = [&](int i) { return parse_whole<int>(name, edges[i]); };
    extra.region = {.low = {edge(0), edge(1)}, .high = {edge(2), edge(3)}};
    return extra;
}

void write_layers(AttributeWriter& header, const std::set<FilmLayer>& layers) {
    std::string list;
    for (const LayerName& entry : saved_layers) {
        if (layers.contains(entry.layer)) append_item(list, ",", entry.name);
    }
    header.text("layers", list);
}

/// A later release may add layers without changing the version, so those that are not known are passed over.
std::set<FilmLayer> read_layers(const AttributeReader& header) {
    const std::string list = header.text("layers");
    std::set<FilmLayer> layers;
    for (const std::string_view name : split("layers", list, ',')) {
        const auto entry = std::ranges::find(saved_layers, name, &LayerName::name);
        if (entry != saved_layers.end()) layers.insert(entry->layer);
    }
    return layers;
}

std::optional<Shard> read_shard(const AttributeReader& header) {
    constexpr std::string_view name = "target:shard";
    if (!header.has(name)) return std::nullopt;
    const std::string text = header.text(name);
    if (const auto parts = split(name, text, '/'); parts.size() == 2) {
        const Shard shard{parse_whole<uint32_t>(name, parts[0]), parse_whole<uint32_t>(name, parts[1])};
        if (shard.index < shard.count && header.has("target:samples")) return shard;
    }
    throw bad_attribute(name, fmt::format("is \"{:.40}\", which is not a part of the target's samples", text));
}

void write_fingerprint(AttributeWriter& header, const Fingerprint& fingerprint) {
    std::string lines;
    for (const FileDigest& file : fingerprint.files) append_item(lines, "\n", file.digest + "  " + file.name);
    header.text("fingerprint:files", lines);
    header.text("fingerprint", digest_of(fingerprint));
}

void read_fingerprint(const AttributeReader& header, Fingerprint& fingerprint) {
    constexpr std::string_view name = "fingerprint:files";
    const std::string lines = header.text(name);
    for (const std::string_view line : split(name, lines, '\n')) {
        const size_t gap = line.find("  ");
        if (gap == std::string_view::npos) throw bad_attribute(name, fmt::format("has \"{:.80}\"", line));
        fingerprint.files.push_back(
            {.name = stored_name(line.substr(gap + 2)), .digest = std::string(line.substr(0, gap))});
    }
    if (header.text("fingerprint") != digest_of(fingerprint))
        throw bad_attribute("fingerprint", "is not that of its parts");
}

void write_place(AttributeWriter& header, const std::string& name, const Place& place) {
    header.text(name, place.absolute.string());
    header.text(name + ":relative", place.relative.string());
}

std::string read_path(const AttributeReader& header, const std::string& name) {
    std::string text = header.text(name);
    if (text.empty() || text.size() > longest_path || text.find('\0') != std::string::npos)
        throw bad_attribute(name, "is not a path");
    return text;
}

Place read_place(const AttributeReader& header, const std::string& name) {
    return {read_path(header, name), read_path(header, name + ":relative")};
}

void write_places(AttributeWriter& header, const SceneSource& source, const fs::path& file) {
    if (source.file) write_place(header, "scene", place_of(*source.file, file));
    if (const std::optional<fs::path> environment = environment_file(source)) {
        write_place(header, "environment", place_of(*environment, file));
    } else {
        header.text("environment", source.environment.value_or(""));
    }
}

void read_places(const AttributeReader& header, Recipe& recipe, const fs::path& file) {
    SceneSource& source = recipe.source;
    if (header.has("scene")) source.file = find_again(read_place(header, "scene"), recipe.fingerprint.scene, file);
    if (header.has("environment")) source.environment = read_path(header, "environment");
    if (environment_file(source)) {
        source.environment =
            find_again(read_place(header, "environment"), recipe.fingerprint.environment, file).string();
    }
}

void check_version(const AttributeReader& header) {
    int version = 0;
    header.number("version", version, {.least = 1});
    if (version <= exr_format_version) return;
    throw Error({"",
                 fmt::format("it has version {} of the format, and this Tintype reads up to version {}", version,
                             exr_format_version),
                 "use a newer Tintype"});
}

uint32_t checked_pixels(glm::ivec2 size) {
    const uint64_t pixels = static_cast<uint64_t>(size.x) * size.y;
    if (std::max(size.x, size.y) <= max_image_side && pixels <= max_image_pixels) return pixels;
    throw Error({"", fmt::format("it is {}x{} pixels, which is more than Tintype renders", size.x, size.y), ""});
}

}  // namespace

void write_header(AttributeWriter& header, const Accumulation& accumulation, const Recipe& recipe,
                  const fs::path& file) {
    header.number("version", exr_format_version);
    header.text("software", "Tintype " TINTYPE_VERSION);
    header.number("samples", accumulation.samples);
    header.text("seed", std::to_string(accumulation.settings.seed));  // an int is too small
    write_samples(header, accumulation.held);
    settings_fields(header, accumulation.settings);
    recipe_fields(header, recipe);
    write_layers(header, recipe.layers);
    if (const auto shard = recipe.target.shard)
        header.text("target:shard", fmt::format("{}/{}", shard->index, shard->count));
    write_fingerprint(header, recipe.fingerprint);
    write_places(header, recipe.source, file);
}

SampleSet read_samples(const AttributeReader& header, glm::ivec2 size) {
    check_version(header);
    const uint32_t pixels = checked_pixels(size);
    const std::string ranges = header.text("ranges"), extras = header.text("extraSamples");
    SampleSet held;
    for (const std::string_view item : split("ranges", ranges, ';')) held.ranges.push_back(parse_range(item));
    for (const std::string_view item : split("extraSamples", extras, ';')) held.extras.push_back(parse_extra(item));
    for (const ExtraSamples& extra : held.extras) {
        if (!extra.region || (extra.region->high.x <= size.x && extra.region->high.y <= size.y)) continue;
        throw bad_attribute("extraSamples", "has a region outside the image");
    }
    try {
        check_samples(held, pixels);
    } catch (const Error& error) {
        throw bad_attribute("ranges", "cannot be right: " + error.problem().cause);
    }
    if (uint64_t{whole_passes(held)} + adaptive_paths(held) / pixels > max_samples_per_pixel) {
        throw bad_attribute("extraSamples", "has more samples than a pixel can count");
    }
    return held;
}

Checkpoint read_header(const AttributeReader& header, glm::ivec2 size, const fs::path& file) {
    Checkpoint checkpoint;
    Accumulation& accumulation = checkpoint.accumulation;
    accumulation.held = read_samples(header, size);
    RenderSettings& settings = accumulation.settings;
    settings.resolution = size;
    settings.seed = parse_whole<uint64_t>("seed", header.text("seed"));
    settings_fields(header, settings);
    if (settings.camera.eye == settings.camera.target) throw bad_attribute("camera:target", "is at the eye");
    accumulation.samples = samples_reached(accumulation.held, checked_pixels(size));
    uint32_t stated = 0;
    header.number("samples", stated, sample_count);
    if (stated != accumulation.samples) throw bad_attribute("samples", "is not the number that the ranges hold");

    Recipe& recipe = checkpoint.recipe;
    recipe_fields(header, recipe);
    recipe.layers = read_layers(header);
    recipe.target.shard = read_shard(header);
    read_fingerprint(header, recipe.fingerprint);
    read_places(header, recipe, file);
    return checkpoint;
}

}  // namespace tintype
