#include "checkpoint/channels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

#include "checkpoint/attributes.h"
#include "core/digest.h"
#include "core/error.h"
#include "core/memory_limit.h"
#include "core/text.h"
#include "render/memory_use.h"

namespace tintype {
namespace {

using kernel::FilmPixel, kernel::SurfacePixel, kernel::VariancePixel;

/// The channels of one quantity: "P." and "XYZ" are P.X, P.Y and P.Z.
struct Group {
    std::string prefix;
    std::string_view letters;

    std::string name(size_t component) const { return prefix + letters[component]; }
};

const std::array<Group, 2> halves{{{"even.", "RGBA"}, {"odd.", "RGBA"}}};
const Group albedo{"Albedo.", "RGB"}, normal{"Ns.", "XYZ"}, position{"P.", "XYZ"}, variance{"Variance.", "RGB"};
const std::string rays_name = "state.rays", hits_name = "state.hits", freedom_name = "state.freedom";
const std::string length_name = "state.length";  // of the mean normal

std::string count_name(int half) { return halves[half].prefix + "count"; }

/// The surface layers share their counts, so none can go on without the rest. Those not asked for are kept out of
/// sight.
Group hidden(const Group& group) { return {"state." + group.prefix, group.letters}; }

double at_least_one(uint32_t count) { return std::max<uint32_t>(count, 1); }

/// `value` gives a pixel's vector, of doubles or floats.
template <class Pixel>
void put(ExrChannels& channels, const Group& group, const Raster<Pixel>& raster, const auto& value) {
    constexpr double largest = std::numeric_limits<float>::max();
    std::vector<std::vector<float>> planes(group.letters.size());
    for (std::vector<float>& plane : planes) plane.reserve(raster.pixels.size());
    for (const Pixel& pixel : raster.pixels) {
        const auto vector = value(pixel);
        for (int i = 0; i < vector.length(); ++i) planes[i].push_back(std::clamp<double>(vector[i], -largest, largest));
    }
    for (size_t i = 0; i < planes.size(); ++i) channels[group.name(i)] = std::move(planes[i]);
}

template <class Value, class Pixel>
void put_one(ExrChannels& channels, const std::string& name, const Raster<Pixel>& raster, const auto& value) {
    std::vector<Value> plane(raster.pixels.size());
    std::ranges::transform(raster.pixels, plane.begin(), value);
    channels[name] = std::move(plane);
}

void put_surface(ExrChannels& channels, const Raster<SurfacePixel>& surface, const std::set<FilmLayer>& layers) {
    const auto shown = [&](const Group& group, FilmLayer layer) {
        return layers.contains(layer) ? group : hidden(group);
    };
    put(channels, shown(albedo, FilmLayer::albedo), surface,
        [](const SurfacePixel& pixel) { return pixel.albedo / at_least_one(pixel.count); });
    put(channels, shown(position, FilmLayer::position), surface,
        [](const SurfacePixel& pixel) { return pixel.position / at_least_one(pixel.hits); });
    put(channels, shown(normal, FilmLayer::normal), surface, [](const SurfacePixel& pixel) {
        const double length = glm::length(pixel.normal);
        return length > 0 ? pixel.normal / length : glm::dvec3(0);
    });
    put_one<float>(channels, length_name, surface,
                   [](const SurfacePixel& pixel) { return glm::length(pixel.normal) / at_least_one(pixel.count); });
    put_one<uint32_t>(channels, rays_name, surface, &SurfacePixel::count);
    put_one<uint32_t>(channels, hits_name, surface, &SurfacePixel::hits);
}

Error impossible(const std::string& channel) {
    return Error({"", fmt::format("its channel {} has values that no render could have", channel), use_the_original});
}

/// Channels that have been read, checked as they are taken.
class Planes {
public:
    explicit Planes(const ExrChannels& channels) : channels_(channels) {}

    bool has(const std::string& name) const { return channels_.contains(name); }

    const std::vector<uint32_t>& counts(const std::string& name) const {
        const auto& values = std::get<std::vector<uint32_t>>(channels_.at(name));
        if (std::ranges::max(values) > max_samples_per_pixel) throw impossible(name);
        return values;
    }

    const std::vector<float>& floats(const std::string& name) const {
        const auto& values = std::get<std::vector<float>>(channels_.at(name));
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) throw impossible(name);
        return values;
    }

    /// A function from a pixel's index to its vector.
    template <int Size>
    auto vectors(const Group& group) const {
        std::array<const float*, Size> planes{};
        for (int i = 0; i < Size; ++i) planes[i] = floats((has(group.name(0)) ? group : hidden(group)).name(i)).data();
        return [planes](size_t index) {
            glm::vec<Size, double> vector(0);
            for (int i = 0; i < Size; ++i) vector[i] = planes[i][index];
            return vector;
        };
    }

private:
    const ExrChannels& channels_;
};

Raster<FilmPixel> restore_halves(const Planes& planes, glm::ivec2 size) {
    Raster<FilmPixel> film(size);
    for (int half = 0; half < 2; ++half) {
        const auto mean = planes.vectors<4>(halves[half]);
        const std::vector<uint32_t>& counts = planes.counts(count_name(half));
        for (size_t i = 0; i < counts.size(); ++i) {
            film.pixels[i].sum[half] = mean(i) * static_cast<double>(counts[i]);
            film.pixels[i].count[half] = counts[i];
        }
    }
    return film;
}

Raster<SurfacePixel> restore_surface(const Planes& planes, glm::ivec2 size) {
    Raster<SurfacePixel> surface(size);
    const auto albedos = planes.vectors<3>(albedo), normals = planes.vectors<3>(normal),
               positions = planes.vectors<3>(position);
    const std::vector<uint32_t>&rays = planes.counts(rays_name), &hits = planes.counts(hits_name);
    const std::vector<float>& lengths = planes.floats(length_name);
    for (size_t i = 0; i < rays.size(); ++i) {
        if (hits[i] > rays[i]) throw impossible(hits_name);
        const double count = rays[i];
        surface.pixels[i] = {.albedo = albedos(i) * count,
                             .normal = normals(i) * (lengths[i] * count),
                             .position = positions(i) * static_cast<double>(hits[i]),
                             .count = rays[i],
                             .hits = hits[i]};
    }
    return surface;
}

Raster<VariancePixel> restore_variance(const Planes& planes, glm::ivec2 size) {
    Raster<VariancePixel> raster(size);
    const auto variances = planes.vectors<3>(variance);
    const std::vector<uint32_t>& freedom = planes.counts(freedom_name);
    for (size_t i = 0; i < freedom.size(); ++i) {
        raster.pixels[i] = {.squares = glm::max(variances(i), 0.0) * static_cast<double>(freedom[i]),
                            .freedom = freedom[i]};
    }
    return raster;
}

/// An even image compresses a thousandfold, so a small file can hold more than fits.
void check_memory(glm::ivec2 size, const ExrChannels& channels) {
    const FilmLayers layers{.surface = channels.contains(rays_name), .variance = channels.contains(freedom_name)};
    const uint64_t bytes = (film_bytes_per_pixel(layers) + channels.size() * sizeof(float)) * size.x * size.y;
    const uint64_t limit = memory_limit_bytes();
    if (bytes <= limit) return;
    throw Error(
        {"", fmt::format("its film needs {} of main memory, and there is {}", format_bytes(bytes), format_bytes(limit)),
         "open it on a larger computer"});
}

}  // namespace

ExrChannels film_channels(const Accumulation& accumulation, const Recipe& recipe) {
    ExrChannels channels;
    for (int half = 0; half < 2; ++half) {
        put(channels, halves[half], accumulation.film,
            [&](const FilmPixel& pixel) { return pixel.sum[half] / at_least_one(pixel.count[half]); });
        put_one<uint32_t>(channels, count_name(half), accumulation.film,
                          [&](const FilmPixel& pixel) { return pixel.count[half]; });
    }
    const FilmLayers wanted = film_layers_for(recipe);
    if (wanted.surface && !accumulation.surface.pixels.empty())
        put_surface(channels, accumulation.surface, recipe.layers);
    if (wanted.variance && !accumulation.variance.pixels.empty()) {
        put(channels, variance, accumulation.variance,
            [](const VariancePixel& pixel) { return pixel.squares / at_least_one(pixel.freedom); });
        put_one<uint32_t>(channels, freedom_name, accumulation.variance, &VariancePixel::freedom);
    }
    return channels;
}

void add_derived_channels(ExrChannels& channels, const Accumulation& accumulation, const Recipe& recipe) {
    if (recipe.layers.contains(FilmLayer::samples)) {
        put_one<float>(channels, "SampleCount", accumulation.film,
                       [](const FilmPixel& pixel) { return pixel.count[0] + pixel.count[1]; });
    }
    if (!channels.contains(rays_name)) return;
    if (recipe.layers.contains(FilmLayer::depth)) {
        put_one<float>(channels, "Z", accumulation.surface,
                       [](const SurfacePixel& pixel) { return pixel.position.z / at_least_one(pixel.hits); });
    }
    if (recipe.layers.contains(FilmLayer::normal)) {
        for (int i = 0; i < 3; ++i) channels[Group{"N.", normal.letters}.name(i)] = channels.at(normal.name(i));
    }
}

void add_denoised_channels(ExrChannels& channels, const FloatImage& denoised) {
    put(channels, {"denoised.", "RGBA"}, denoised, [](glm::vec4 pixel) { return pixel; });
}

bool has_halves(const ExrFile& file) { return file.has_channel(count_name(0)) && file.has_channel(count_name(1)); }

ExrChannels read_film_channels(ExrFile& file) {
    ExrChannels channels;
    const auto want_counts = [&](const std::string& name) { channels[name] = std::vector<uint32_t>(); };
    const auto want = [&](const Group& group) {
        const Group stored = file.has_channel(hidden(group).name(0)) ? hidden(group) : group;
        for (size_t i = 0; i < stored.letters.size(); ++i) channels[stored.name(i)] = std::vector<float>();
    };
    for (int half = 0; half < 2; ++half) {
        want(halves[half]);
        want_counts(count_name(half));
    }
    if (file.has_channel(rays_name)) {
        for (const Group& group : {albedo, normal, position}) want(group);
        for (const std::string& name : {rays_name, hits_name}) want_counts(name);
        channels[length_name] = std::vector<float>();
    }
    if (file.has_channel(freedom_name)) {
        want(variance);
        want_counts(freedom_name);
    }
    check_memory(file.size(), channels);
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

void restore_film(Accumulation& accumulation, const ExrChannels& channels, glm::ivec2 size) {
    const Planes planes(channels);
    accumulation.film = restore_halves(planes, size);
    if (planes.has(rays_name)) accumulation.surface = restore_surface(planes, size);
    if (planes.has(freedom_name)) accumulation.variance = restore_variance(planes, size);
}

}  // namespace tintype
