#include "film/channels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <functional>

#include "core/digest.h"
#include "core/error.h"
#include "core/platform/memory.h"
#include "core/text.h"
#include "core/unicode.h"

namespace tintype {
namespace {

using Floats = std::vector<float>;
using Counts = std::vector<uint32_t>;

/// Layers that share a count cannot go on without each other, so those not asked for are `hidden` and not left out.
std::vector<std::string> names_of(const ChannelNames& names, bool hidden = false) {
    const std::string prefix = fmt::format("{}{}", hidden ? "state." : "", names.prefix);
    std::vector<std::string> all;
    for (const char letter : names.letters) all.push_back(prefix + letter);
    return all.empty() ? std::vector{prefix} : all;
}

std::vector<std::string> stored_names(const SumInfo::Total& total, const auto& has_channel) {
    return names_of(total.channels, total.layer && has_channel(names_of(total.channels, true).front()));
}

void put_total(ExrChannels& channels, const HostFilm& film, const SumInfo& info, const SumInfo::Total& total,
               bool hidden) {
    const std::vector<std::string> names = names_of(total.channels, hidden);
    const std::vector<std::byte>& bytes = film.bytes(info.sum);
    std::vector<Floats> planes(names.size(), Floats(film.pixel_count()));
    Floats lengths(total.length_channel.empty() ? 0 : film.pixel_count());
    for (size_t pixel = 0; pixel < film.pixel_count(); ++pixel) {
        const double* values = field_at<double>(bytes, info, pixel, total.offset);
        double divisor = std::max(*field_at<uint32_t>(bytes, info, pixel, total.count_offset), 1U);
        if (!lengths.empty()) {
            const double length = glm::length(glm::dvec3(values[0], values[1], values[2]));
            lengths[pixel] = static_cast<float>(length / divisor);
            divisor = length > 0 ? length : 1;
        }
        for (size_t i = 0; i < planes.size(); ++i)
            planes[i][pixel] = std::clamp<double>(values[i] / divisor, -FLT_MAX, FLT_MAX);
    }
    for (size_t i = 0; i < planes.size(); ++i) channels[names[i]] = std::move(planes[i]);
    if (!lengths.empty()) channels[std::string(total.length_channel)] = std::move(lengths);
}

Error impossible(std::string_view channel) {
    return Error({"", fmt::format("its channel {} has values that no render could have", channel), use_the_original});
}

const Floats& finite_floats(const ExrChannels& channels, std::string_view name) {
    const auto& values = std::get<Floats>(channels.at(std::string(name)));
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) throw impossible(name);
    return values;
}

void restore_sum(HostFilm& film, const SumInfo& info, const ExrChannels& channels) {
    std::vector<std::byte>& bytes = film.bytes(info.sum);
    const auto count_at = [&](size_t pixel, size_t offset) { return field_at<uint32_t>(bytes, info, pixel, offset); };
    for (const SumInfo::Count& count : info.counts) {
        const auto& values = std::get<Counts>(channels.at(std::string(count.channel)));
        for (size_t pixel = 0; pixel < values.size(); ++pixel) {
            const uint32_t most = count.at_most ? *count_at(pixel, *count.at_most) : max_samples_per_pixel;
            if (values[pixel] > most) throw impossible(count.channel);
            *count_at(pixel, count.offset) = values[pixel];
        }
    }
    for (const SumInfo::Total& total : info.totals) {
        std::vector<const float*> means;
        for (const std::string& name :
             stored_names(total, [&](const std::string& name) { return channels.contains(name); })) {
            means.push_back(finite_floats(channels, name).data());
        }
        const float* lengths =
            total.length_channel.empty() ? nullptr : finite_floats(channels, total.length_channel).data();
        for (size_t pixel = 0; pixel < film.pixel_count(); ++pixel) {
            const double factor = (lengths != nullptr ? lengths[pixel] : 1.0) * *count_at(pixel, total.count_offset);
            double* values = field_at<double>(bytes, info, pixel, total.offset);
            for (size_t i = 0; i < means.size(); ++i) {
                values[i] = factor * (total.never_negative ? std::max(means[i][pixel], 0.0f) : means[i][pixel]);
            }
        }
    }
}

FilmLayers layers_among(const auto& has_channel) {
    FilmLayers layers;
    for (const SumInfo& info : all_sums()) {
        if (!info.counts.empty() && has_channel(std::string(info.counts.front().channel))) layers.add(info.sum);
    }
    if (layers.needs(SumInfo::Source::first_surfaces) && !layers.has(FilmSum::surface)) throw impossible("state.rays");
    if (layers != layers.with_light_groups(layers.light_groups())) throw impossible("state.light0.count");
    return layers;
}

/// "light_key." for "key". Other programs take dots for levels, and some refuse spaces.
std::vector<std::string> prefixes_of_light_groups(const Accumulation& accumulation) {
    constexpr size_t longest = 100;
    const auto is_plain = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '-'; };
    std::vector<std::string> names = labels_of(accumulation.legend.light_groups, "group"), prefixes;
    names.resize(accumulation.film.layers().light_groups());
    for (const std::string& name : names) {
        std::string prefix = "light_" + valid_utf8(name.substr(0, longest));
        std::ranges::replace_if(prefix, std::not_fn(is_plain), '_');
        while (std::ranges::count(prefixes, prefix + ".") > 0) prefix += '_';
        prefixes.push_back(prefix + ".");
    }
    return prefixes;
}

}  // namespace

ExrChannels film_channels(const HostFilm& film, const FilmLayers& kept, const std::set<FilmLayer>& shown) {
    ExrChannels channels;
    for (const SumInfo& info : all_sums()) {
        if (!kept.has(info.sum) || !film.has(info.sum)) continue;
        for (const SumInfo::Count& count : info.counts) {
            Counts plane(film.pixel_count());
            for (size_t i = 0; i < plane.size(); ++i)
                plane[i] = *field_at<uint32_t>(film.bytes(info.sum), info, i, count.offset);
            channels[std::string(count.channel)] = std::move(plane);
        }
        for (const SumInfo::Total& total : info.totals) {
            put_total(channels, film, info, total, total.layer && !shown.contains(*total.layer));
        }
    }
    return channels;
}

void add_derived_channels(ExrChannels& channels, const Accumulation& accumulation, const std::set<FilmLayer>& shown) {
    for (const LayerInfo& info : saved_layers()) {
        if (!info.channels || !shown.contains(info.layer) || !has_layer(accumulation, info.layer)) continue;
        add_image_channels(channels, *info.channels, layer_image(accumulation, info.layer));
    }
    if (!shown.contains(FilmLayer::light_groups)) return;
    uint32_t group = 0;
    for (const std::string& prefix : prefixes_of_light_groups(accumulation))
        add_image_channels(channels, {prefix, "RGB"}, layer_image(accumulation, FilmLayer::light_groups, group++));
}

void add_image_channels(ExrChannels& channels, const ChannelNames& names, const FloatImage& image) {
    int component = 0;
    for (const std::string& name : names_of(names)) {
        Floats plane(image.pixels.size());
        for (size_t i = 0; i < plane.size(); ++i) plane[i] = std::clamp(image.pixels[i][component], -FLT_MAX, FLT_MAX);
        channels[name] = std::move(plane);
        ++component;
    }
}

bool has_halves(const ExrFile& file) {
    return std::ranges::all_of(info_of(FilmSum::color).counts, [&](const SumInfo::Count& count) {
        return file.has_channel(std::string(count.channel));
    });
}

ExrChannels read_film_channels(ExrFile& file) {
    const auto has_channel = [&](const std::string& name) { return file.has_channel(name); };
    const FilmLayers layers = layers_among(has_channel);
    ExrChannels channels;
    for (const SumInfo& info : all_sums()) {
        if (!layers.has(info.sum)) continue;
        for (const SumInfo::Count& count : info.counts) channels[std::string(count.channel)] = Counts();
        for (const SumInfo::Total& total : info.totals) {
            for (const std::string& name : stored_names(total, has_channel)) channels[name] = Floats();
            if (!total.length_channel.empty()) channels[std::string(total.length_channel)] = Floats();
        }
    }
    // An even image compresses a thousandfold, so a small file can hold more than fits.
    const uint64_t bytes = (layers.bytes_per_pixel() + channels.size() * sizeof(float)) * file.size().x * file.size().y;
    if (const uint64_t limit = memory_limit_bytes(); bytes > limit) {
        throw Error(
            {"",
             fmt::format("its film needs {} of main memory, and there is {}", format_bytes(bytes), format_bytes(limit)),
             "open it on a larger computer"});
    }
    file.read(channels);
    return channels;
}

std::string checksum_of(const ExrChannels& channels) {
    const auto digest = [](const auto& values) {
        return digest_of({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])});
    };
    std::string lines;
    for (const auto& [name, values] : channels) lines += fmt::format("{} {}\n", std::visit(digest, values), name);
    return digest_of(lines);
}

HostFilm restore_film(const ExrChannels& channels, glm::ivec2 size) {
    HostFilm film(size, layers_among([&](const std::string& name) { return channels.contains(name); }));
    for (const SumInfo& info : all_sums()) {
        if (film.has(info.sum)) restore_sum(film, info, channels);
    }
    return film;
}

void read_center_layers(ExrFile& file, const std::set<FilmLayer>& shown, HostFilm& film) {
    ExrChannels channels;
    std::vector<LayerInfo> present;
    for (const LayerInfo& info : saved_layers()) {
        if (!shown.contains(info.layer) || info_of(info.sum).source != SumInfo::Source::centers) continue;
        const std::vector<std::string> names = names_of(*info.channels);
        if (!std::ranges::all_of(names, [&](const std::string& name) { return file.has_channel(name); })) continue;
        for (const std::string& name : names) channels[name] = Floats();
        present.push_back(info);
    }
    if (present.empty()) return;
    file.read(channels);
    for (const LayerInfo& info : present) {
        const SumInfo& record = info_of(info.sum);
        std::vector<std::byte>& bytes = film.bytes(info.sum);
        bytes.resize(film.pixel_count() * record.pixel_bytes);
        size_t component = 0;
        for (const std::string& name : names_of(*info.channels)) {
            const Floats& values = finite_floats(channels, name);
            for (size_t i = 0; i < values.size(); ++i) field_at<float>(bytes, record, i, 0)[component] = values[i];
            ++component;
        }
    }
}

}  // namespace tintype
