#include "checkpoint/header.h"

#include <charconv>
#include <initializer_list>
#include <vector>

#include "checkpoint/file.h"
#include "checkpoint/places.h"
#include "checkpoint/settings_header.h"
#include "core/files.h"
#include "core/text.h"
#include "import/edit_files.h"

namespace tintype {
namespace {

constexpr size_t most_list_items = 1'000'000;
constexpr size_t longest_path = 4096;

constexpr Interval duration{0, 1e15};  // seconds, of however many runs together
constexpr Interval sample_count{0, max_samples_per_pixel};

/// The fields that are stored as they are. `header` is an AttributeWriter or an AttributeReader.
void recipe_fields(auto& header, auto& recipe) {
    header.number("frameTime", recipe.source.import.frame_time);
    header.text("variant", recipe.source.import.variant);
    header.text("animation", recipe.source.import.animation);
    header.text("defaultMaterial", recipe.source.import.default_material);
    header.number("creaseAngle", recipe.source.import.crease_angle, {0, 180});
    header.number("pointSize", recipe.source.import.point_size, {0, 1e9});
    header.vector("upAxis", recipe.source.up_axis);
    header.text("fingerprint:scene", recipe.fingerprint.scene);
    header.text("fingerprint:environment", recipe.fingerprint.environment);
    header.number("seconds", recipe.seconds, duration);
}

// Lists are text, which every tool shows and copies.

std::vector<std::string_view> split(std::string_view name, std::string_view text, char separator) {
    if (static_cast<size_t>(std::ranges::count(text, separator)) > most_list_items)
        throw bad_attribute(name, "is too long");
    return tintype::split(text, separator);
}

void write_lines(AttributeWriter& header, std::string_view name, const std::set<std::string>& lines) {
    header.text(name, join(lines, "\n"));
}

std::set<std::string> read_lines(const AttributeReader& header, std::string_view name) {
    const std::string text = header.text(name);
    std::set<std::string> lines;
    for (const std::string_view line : split(name, text, '\n')) lines.emplace(line);
    return lines;
}

/// A line "key=value" for each.
void write_pairs(AttributeWriter& header, std::string_view name, const std::map<std::string, std::string>& pairs) {
    std::set<std::string> lines;
    for (const auto& [key, value] : pairs) lines.insert(fmt::format("{}={}", key, value));
    write_lines(header, name, lines);
}

std::map<std::string, std::string> read_pairs(const AttributeReader& header, std::string_view name) {
    std::map<std::string, std::string> pairs;
    for (const std::string& line : read_lines(header, name)) {
        const size_t sign = line.find('=');
        if (sign == std::string::npos) throw bad_attribute(name, fmt::format("has \"{:.80}\"", line));
        pairs[line.substr(0, sign)] = line.substr(sign + 1);
    }
    return pairs;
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

std::string text_of_range(const SampleRange& range) {
    return fmt::format("seed {} first {} {} {}", range.seed, range.first, range.whole() ? "count" : "pixels",
                       range.whole() ? range.count : range.pixels);
}

std::string text_of_extra(const ExtraSamples& extra) {
    std::string text = fmt::format("seed {} most {} paths {}", extra.seed, extra.most, extra.paths);
    if (!extra.region) return text;
    const auto [low, high] = *extra.region;
    return fmt::format("{} left {} top {} right {} bottom {}", text, low.x, low.y, high.x, high.y);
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

/// A later release may add layers without changing the version, so those that are not known are passed over.
std::set<FilmLayer> read_layers(const AttributeReader& header) {
    const std::string list = header.text("layers");
    std::set<FilmLayer> layers;
    for (const std::string_view name : split("layers", list, ',')) {
        const auto entry = std::ranges::find(saved_layers(), name, &LayerInfo::name);
        if (entry != saved_layers().end()) layers.insert(entry->layer);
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
    const auto line_of = [](const FileDigest& file) { return file.digest + "  " + file.name; };
    header.text("fingerprint:files", join(fingerprint.files, "\n", line_of));
    header.text("fingerprint", digest_of(fingerprint));
    write_pairs(header, "fingerprint:loaded", fingerprint.loaded.parts);
    write_lines(header, "fingerprint:views", fingerprint.loaded.views);
    header.number("revision", fingerprint.drawing.revision);
    write_lines(header, "corrections", fingerprint.drawing.corrections);
}

Drawing read_drawing(const AttributeReader& header) {
    if (!header.has("revision")) return {.revision = header.text("software").starts_with("Tintype 0.1") ? 0 : 1};
    Drawing drawing{.corrections = read_lines(header, "corrections")};
    header.number("revision", drawing.revision, {.least = 0});
    return drawing;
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
    fingerprint.loaded = {read_pairs(header, "fingerprint:loaded"), read_lines(header, "fingerprint:views")};
    fingerprint.drawing = read_drawing(header);
}

std::string read_path(const AttributeReader& header, const std::string& name) {
    std::string text = header.text(name);
    if (text.empty() || text.size() > longest_path || text.find('\0') != std::string::npos)
        throw bad_attribute(name, "is not a path");
    return text;
}

Place read_place(const AttributeReader& header, const std::string& name) {
    return {read_path(header, name + ":relative"), header.has(name) ? read_path(header, name) : ""};
}

void write_source(AttributeWriter& header, const SceneSource& source, const fs::path& file) {
    const auto from_render = [&](const fs::path& path) { return path_from_render(path, file); };
    if (source.is_in_a_program) header.flag("inProgram", true);
    if (source.file) header.text("scene:relative", from_render(*source.file).string());
    if (const std::optional<fs::path> environment = environment_file(source)) {
        header.text("environment:relative", from_render(*environment).string());
    } else {
        header.text("environment", source.environment.value_or(""));
    }
    header.text("edits", with_paths(source.edits, from_render));
    Defines texts, paths;
    for (const auto& [name, value] : source.import.defines) {
        if (fs::path(value).is_absolute() && is_present(value)) {
            paths[name] = (value.ends_with('/') ? from_render(value) / "" : from_render(value)).string();
        } else {
            texts[name] = value;
        }
    }
    write_pairs(header, "defines", texts);
    write_pairs(header, "defines:relative", paths);
}

void read_source(const AttributeReader& header, Recipe& recipe, const fs::path& file) {
    SceneSource& source = recipe.source;
    const Fingerprint& fingerprint = recipe.fingerprint;
    source.is_in_a_program = header.has("inProgram");
    if (header.has("scene") || header.has("scene:relative")) {
        source.file = find_again(read_place(header, "scene"), fingerprint.scene, file);
    }
    if (header.has("environment")) source.environment = read_path(header, "environment");
    if (environment_file(source) || header.has("environment:relative")) {
        source.environment = find_again(read_place(header, "environment"), fingerprint.environment, file).string();
    }
    source.edits = with_paths(header.text("edits"), [&](const fs::path& path) {
        const auto has_its_name = [&](const FileDigest& entry) {
            return fs::path(entry.name).filename() == path.filename();
        };
        const auto entry = std::ranges::find_if(fingerprint.files, has_its_name);
        return find_again({path}, entry == fingerprint.files.end() ? "" : entry->digest, file);
    });
    source.import.defines = read_pairs(header, "defines");
    for (const auto& [name, path] : read_pairs(header, "defines:relative")) {
        source.import.defines[name] = find_again({path}, "", file).string();
    }
    if (source.up_axis && !(glm::length(*source.up_axis) > 0)) throw bad_attribute("upAxis", "has no length");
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

}  // namespace

void write_header(AttributeWriter& header, const Accumulation& accumulation, const Recipe& recipe,
                  const fs::path& file) {
    header.number("version", exr_format_version);
    header.text("software", "Tintype " TINTYPE_VERSION);
    header.number("samples", accumulation.samples);

    header.text("ranges", join(accumulation.held.ranges, "; ", text_of_range));
    header.text("extraSamples", join(accumulation.held.extras, "; ", text_of_extra));
    write_settings(header, settings_of(recipe, accumulation.settings));
    recipe_fields(header, recipe);
    header.text("layers", join(recipe.layers, ",", [](FilmLayer layer) { return info_of(layer).name; }));
    if (const auto shard = recipe.shard) header.text("target:shard", fmt::format("{}/{}", shard->index, shard->count));
    write_fingerprint(header, recipe.fingerprint);
    write_source(header, recipe.source, file);
}

SampleSet read_samples(const AttributeReader& header, glm::ivec2 size) {
    check_version(header);
    check_resolution(size);
    const uint32_t pixels = size.x * size.y;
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
    const Settings settings = read_settings(header);
    accumulation.settings = settings;
    accumulation.settings.resolution = size;

    accumulation.samples = samples_reached(accumulation.held, size.x * size.y);
    uint32_t stated = 0;
    header.number("samples", stated, sample_count);
    if (stated != accumulation.samples) throw bad_attribute("samples", "is not the number that the ranges hold");

    Recipe& recipe = checkpoint.recipe = {.look = settings, .denoise = settings.denoise, .target = settings};
    recipe_fields(header, recipe);
    recipe.layers = read_layers(header);
    recipe.shard = read_shard(header);
    read_fingerprint(header, recipe.fingerprint);
    read_source(header, recipe, file);
    return checkpoint;
}

}  // namespace tintype
