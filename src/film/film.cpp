#include "film/film.h"

#include <algorithm>

#include "kernel/stages/array_stages.h"

namespace tintype {

using namespace kernel;

Film::Film(Device& device) : device_(device) {
    while (sums_.size() < film_sum_count) sums_.emplace_back(device);
    rejected_.resize(1);
    rejected_.clear();
}

void Film::reset(glm::ivec2 size, const FilmLayers& layers, const Backing& backing) {
    behind_ = backing.likely_color();
    size_ = glm::ivec2(0);
    written_ = 0;
    has_late_groups_ = false;
    layers_ = {};
    for (const SumInfo& info : all_sums()) {
        if (!layers.has(info.sum)) buffer(info.sum).release();
    }
    for (const SumInfo& info : all_sums()) {
        if (layers.has(info.sum)) buffer(info.sum).resize(info.pixel_bytes * size.x * size.y);
    }
    size_ = size;
    layers_ = layers;
}

void Film::load(const HostFilm& from) {
    for (const SumInfo& info : all_sums()) {
        if (!layers_.has(info.sum)) continue;
        from.has(info.sum) ? buffer(info.sum).write(0, from.bytes(info.sum)) : buffer(info.sum).clear();
    }
    written_ = pixel_count();
    if (layers_.light_groups() == 0) return;
    has_late_groups_ = from.layers().light_groups() != layers_.light_groups() || [&] {
        const FilmView saved = from.view();
        return saved.records<GroupPixel>(FilmSum::first_light_group)->count != count_of(saved.at<ColorPixel>(0));
    }();
}

HostFilm Film::download() const {
    HostFilm copy(size_, layers_);
    for (const SumInfo& info : all_sums()) {
        const auto i = static_cast<size_t>(info.sum);
        const size_t pixels = info.source == SumInfo::Source::centers ? pixel_count() : written_;
        if (copy.has(info.sum)) device_.copy(copy.sums[i].data(), sums_[i].data(), pixels * info.pixel_bytes);
    }
    return copy;
}

void Film::set_layers(const FilmLayers& layers) {
    // Those that go are gone even if there is no room for those that come.
    std::erase_if(layers_.sums, [&](FilmSum sum) { return !layers.has(sum); });
    for (const SumInfo& info : all_sums()) {
        if (!layers.has(info.sum)) buffer(info.sum).release();
    }
    for (const FilmSum sum : layers.sums) {
        if (layers_.has(sum)) continue;
        buffer(sum).resize(pixel_count() * info_of(sum).pixel_bytes);
        buffer(sum).clear();
        has_late_groups_ = has_late_groups_ || (sum >= FilmSum::first_light_group && written_ > 0);
    }
    layers_ = layers;
}

BatchSamples Film::prepare(const Batch& batch) const {
    return {.batch = batch,
            .are_first = written_ < pixel_count(),
            .most_surfaces = layers_.surface_samples,
            .rejected = rejected_.data()};
}

void Film::accumulate(const BatchSamples& samples, SumInfo::Source source) {
    for (const SumInfo& info : all_sums()) {
        if (layers_.has(info.sum) && info.source == source) info.accumulate(device_, view(), samples, info.sum);
    }
}

void Film::add_first_surfaces(const BatchSamples& samples) { accumulate(samples, SumInfo::Source::first_surfaces); }

uint32_t Film::add_radiance(const BatchSamples& samples) {
    accumulate(samples, SumInfo::Source::radiance);
    if (samples.are_first) written_ += samples.batch.pixel_count;
    const uint32_t rejected = rejected_.download().front();
    if (rejected > 0) rejected_.clear();
    return rejected;
}

FilmView Film::view() const {
    FilmView film{.size = size_, .behind = behind_};
    for (size_t i = 0; i < film_sum_count; ++i) film.sums[i] = sums_[i].data();
    return film;
}

ResolveLayer Film::resolver(FilmLayer layer, glm::vec4* pixels) {
    return {view(), layer, layer == FilmLayer::noise ? meter_.scale_of(view()) : NoiseScale{}, pixels};
}

void Film::resolve(FilmLayer layer, glm::vec4* pixels, CUstream_st* stream) {
    glm::vec4* target = device_.is_host() || stream != nullptr ? pixels : staging_.resize(pixel_count());
    device_.launch(resolver(layer, target), pixel_count(), stream);
    if (target != pixels) device_.copy(pixels, target, pixel_count() * sizeof(glm::vec4));
}

void Film::resolve(FilmLayer layer, const DeviceImage& image) {
    device_.launch(resolver(layer, image.pixels()), pixel_count());
}

bool Film::has_whole_light_groups() const { return layers_.light_groups() > 0 && !has_late_groups_; }

template <class Pixel>
std::vector<Pixel> Film::fetch(glm::ivec2 first, size_t count) const {
    std::vector<Pixel> pixels(count);
    if (!layers_.has(Pixel::kind)) return pixels;
    device_.copy(pixels.data(), &view().at<Pixel>(first.y * size_.x + first.x), count * sizeof(Pixel));
    return pixels;
}

/// What the halves say of the error around a pixel, over what independent samples would give. A ratio does not mind
/// edges, so it can be averaged over neighbours, whose halves have one degree of freedom each.
double Film::stratification_gain(glm::ivec2 pixel) const {
    constexpr int reach = 2;
    const glm::ivec2 low = glm::max(pixel - reach, 0), high = glm::min(pixel + reach + 1, size_);
    double sum = 0, count = 0;
    for (int y = low.y; y < high.y; ++y) {
        const std::vector colors = fetch<ColorPixel>({low.x, y}, high.x - low.x);
        const std::vector variances = fetch<VariancePixel>({low.x, y}, colors.size());
        for (size_t i = 0; i < colors.size(); ++i) {
            const double independent = glm::dot(glm::dvec3(sample_variance(variances[i])), glm::dvec3(1));
            if (!(independent > 0) || colors[i].count[0] == 0 || colors[i].count[1] == 0) continue;
            sum += glm::dot(variance_from_halves(colors[i]), glm::dvec3(count_of(colors[i]))) / independent;
            ++count;
        }
    }
    return count > 0 ? std::min(sum / count, 1.0) : 1;
}

PixelReading Film::read(glm::ivec2 pixel) const {
    const ColorPixel color = fetch<ColorPixel>(pixel).front();
    PixelReading reading{.color = average_of(color), .samples = count_of(color)};
    if (color.count[0] > 0 && color.count[1] > 0) reading.standard_error = glm::sqrt(variance_from_halves(color));
    if (const VariancePixel variance = fetch<VariancePixel>(pixel).front(); variance.freedom > 0) {
        reading.variance = sample_variance(variance);
        reading.standard_error =
            glm::sqrt(*reading.variance * static_cast<float>(stratification_gain(pixel) / reading.samples));
    }
    if (const SurfacePixel surface = fetch<SurfacePixel>(pixel).front(); surface.count > 0) {
        reading.albedo = surface_layer(surface, FilmLayer::albedo);
        reading.normal = surface_layer(surface, FilmLayer::normal);
        reading.position = surface_layer(surface, FilmLayer::position);
    }
    return reading;
}

}  // namespace tintype
