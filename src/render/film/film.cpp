#include "render/film/film.h"

#include <algorithm>

namespace tintype {

using namespace kernel;

Film::Film(Backend& backend)
    : backend_(backend),
      device_(backend.film_device()),
      color_(device_),
      surface_(device_),
      variance_(device_),
      staging_(device_),
      meter_(device_) {}

void Film::make_room(uint32_t pixels, const FilmLayers& layers) {
    if (!layers.surface) surface_.release();
    if (!layers.variance) variance_.release();
    const size_t surfaces = layers.surface ? pixels : 0, variances = layers.variance ? pixels : 0;
    const uint64_t held = color_.bytes() + surface_.bytes() + variance_.bytes();
    const uint64_t needed = std::max<uint64_t>(color_.bytes(), pixels * sizeof(FilmPixel)) +
                            std::max<uint64_t>(surface_.bytes(), surfaces * sizeof(SurfacePixel)) +
                            std::max<uint64_t>(variance_.bytes(), variances * sizeof(VariancePixel));
    if (needed > held) backend_.require_film_memory(needed, held);
    color_.reserve(pixels);
    surface_.reserve(surfaces);
    variance_.reserve(variances);
}

void Film::reset(glm::ivec2 size, const FilmLayers& layers) {
    size_ = glm::ivec2(0);
    written_ = 0;
    layers_ = {};
    make_room(size.x * size.y, layers);
    size_ = size;
    layers_ = layers;
}

void Film::load(const Accumulation& from) {
    const auto fill = [&](auto& buffer, const auto& raster) {
        if (raster.pixels.empty()) {
            buffer.fill_with_zeros(pixels());
        } else {
            buffer.upload(raster.pixels);
        }
    };
    fill(color_, from.film);
    if (layers_.surface) fill(surface_, from.surface);
    if (layers_.variance) fill(variance_, from.variance);
    written_ = pixels();
}

void Film::store(Accumulation& to) const {
    const auto read = [&]<class Pixel>(const FilmBuffer<Pixel>& buffer) {
        Raster<Pixel> raster(size_);
        device_.copy(raster.pixels.data(), buffer.data(), written_ * sizeof(Pixel));
        return raster;
    };
    to.film = read(color_);
    if (layers_.surface) to.surface = read(surface_);
    if (layers_.variance) to.variance = read(variance_);
}

void Film::set_layers(const FilmLayers& layers) {
    // Those that go are gone even if there is no room for those that come.
    layers_.surface = layers_.surface && layers.surface;
    layers_.variance = layers_.variance && layers.variance;
    make_room(pixels(), layers);
    if (layers.surface && !layers_.surface) surface_.fill_with_zeros(pixels());
    if (layers.variance && !layers_.variance) variance_.fill_with_zeros(pixels());
    layers_ = layers;
}

uint32_t Film::add(const Job& job) {
    const Batch& batch = job.batch;
    const AccumulateBatch stage{batch, backend_.results(), color_.data(), written_ < pixels()};
    if (layers_.surface) backend_.gather_surfaces(job, {surface_.data(), layers_.surface_samples, stage.replace});
    if (layers_.variance) device_.run(AccumulateVariance{stage, variance_.data()}, batch.pixel_count);
    const uint32_t rejected = device_.run(stage, batch.pixel_count);
    if (stage.replace) written_ += batch.pixel_count;
    return rejected;
}

void Film::add_surfaces(const Job& job) {
    backend_.gather_surfaces(job, {surface_.data(), layers_.surface_samples, false});
}

FilmView Film::view() const {
    return {size_, color_.data(), layers_.surface ? surface_.data() : nullptr,
            layers_.variance ? variance_.data() : nullptr};
}

ResolveLayer Film::resolver(FilmLayer layer, glm::vec4* pixels) {
    return {view(), layer, layer == FilmLayer::noise ? meter_.scale_of(view()) : NoiseScale{}, pixels};
}

void Film::resolve(FilmLayer layer, glm::vec4* host_pixels) {
    glm::vec4* target = device_.is_host() ? host_pixels : staging_.reserve(pixels());
    device_.run(resolver(layer, target), pixels());
    if (target != host_pixels) device_.copy(host_pixels, target, pixels() * sizeof(glm::vec4));
}

void Film::resolve_on_gpu(FilmLayer layer, glm::vec4* gpu_pixels, CUstream_st* stream) {
    device_.run_in(stream, resolver(layer, gpu_pixels), pixels());
}

/// What the halves say of the error around a pixel, over what independent samples would give. A ratio does not mind
/// edges, so it can be averaged over neighbours, whose halves have one degree of freedom each.
double Film::stratification_gain(glm::ivec2 pixel) const {
    constexpr int reach = 2;
    const glm::ivec2 low = glm::max(pixel - reach, 0), high = glm::min(pixel + reach + 1, size_);
    double sum = 0, count = 0;
    for (int y = low.y; y < high.y; ++y) {
        const std::vector<FilmPixel> colors = device_.download(color_.data() + y * size_.x + low.x, high.x - low.x);
        const std::vector<VariancePixel> variances =
            device_.download(variance_.data() + y * size_.x + low.x, colors.size());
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
    const auto fetch = [&](const auto& buffer) {
        return device_.download(buffer.data() + pixel.y * size_.x + pixel.x, 1).front();
    };
    const FilmPixel color = fetch(color_);
    PixelReading reading{.color = average_of(color), .samples = count_of(color)};
    if (color.count[0] > 0 && color.count[1] > 0) reading.standard_error = glm::sqrt(variance_from_halves(color));
    if (const VariancePixel variance = layers_.variance ? fetch(variance_) : VariancePixel{}; variance.freedom > 0) {
        reading.variance = sample_variance(variance);
        reading.standard_error =
            glm::sqrt(*reading.variance * static_cast<float>(stratification_gain(pixel) / reading.samples));
    }
    if (const SurfacePixel surface = layers_.surface ? fetch(surface_) : SurfacePixel{}; surface.count > 0) {
        reading.albedo = surface_layer(surface, FilmLayer::albedo);
        reading.normal = surface_layer(surface, FilmLayer::normal);
        reading.position = surface_layer(surface, FilmLayer::position);
    }
    return reading;
}

}  // namespace tintype
