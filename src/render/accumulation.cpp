#include "render/accumulation.h"

#include <algorithm>

#include "core/error.h"
#include "render/film/noise_meter.h"
#include "render/parallel.h"

namespace tintype {
namespace {

kernel::FilmView view_of(const Accumulation& accumulation) {
    const auto pixels_of = [](const auto& raster) { return raster.pixels.empty() ? nullptr : raster.pixels.data(); };
    return {accumulation.film.size, pixels_of(accumulation.film), pixels_of(accumulation.surface),
            pixels_of(accumulation.variance)};
}

/// Calls `add(pixel of sum, pixel of more, index)` where both have the layer, and copies it where only `more` has.
template <class Pixel, class Add>
void add_layer(Raster<Pixel>& sum, const Raster<Pixel>& more, const Add& add) {
    if (sum.pixels.empty()) {
        sum = more;
    } else {
        for_each_index(more.pixels.size(), [&](size_t i) { add(sum.pixels[i], more.pixels[i], i); }, 8192);
    }
}

/// The gap between two sets' means is one more deviation: Chan, Golub and LeVeque (1979).
void add_gap(kernel::VariancePixel& variance, const kernel::FilmPixel& a, const kernel::FilmPixel& b) {
    const double m = kernel::count_of(a), n = kernel::count_of(b);
    if (m == 0 || n == 0) return;
    const glm::dvec3 gap((a.sum[0] + a.sum[1]) / m - (b.sum[0] + b.sum[1]) / n);
    variance.squares += gap * gap * (m * n / (m + n));
    ++variance.freedom;
}

}  // namespace

FloatImage average(const Accumulation& accumulation) { return layer_image(accumulation, FilmLayer::color); }

bool has_layer(const Accumulation& accumulation, FilmLayer layer) {
    return kernel::has_layer(view_of(accumulation), layer);
}

FloatImage layer_image(const Accumulation& accumulation, FilmLayer layer) {
    if (!has_layer(accumulation, layer)) throw Error({"", "the render did not gather that layer", "use --layers"});
    FloatImage image(accumulation.film.size);
    NoiseMeter meter(host_film_device());
    const kernel::FilmView film = view_of(accumulation);
    const kernel::NoiseScale scale = layer == FilmLayer::noise ? meter.scale_of(film) : kernel::NoiseScale{};
    host_film_device().run(kernel::ResolveLayer{film, layer, scale, image.pixels.data()}, image.pixels.size());
    return image;
}

glm::dvec3 variance_of_average(const kernel::FilmPixel& pixel) { return kernel::variance_from_halves(pixel); }

std::optional<double> noise_percent(const Accumulation& accumulation) {
    if (accumulation.samples < 2) return std::nullopt;
    return NoiseMeter(host_film_device()).percent(view_of(accumulation));
}

void check_accumulation(const Accumulation& accumulation) {
    const glm::ivec2 size = accumulation.settings.resolution;
    const auto fits = [&](const auto& raster) {
        return raster.size == size && raster.pixels.size() == static_cast<size_t>(size.x) * size.y;
    };
    const auto fits_if_present = [&](const auto& raster) { return raster.pixels.empty() || fits(raster); };
    if (!fits(accumulation.film) || !fits_if_present(accumulation.surface) || !fits_if_present(accumulation.variance)) {
        throw Error({"", "the film is not the size that its settings give", ""});
    }
    check_samples(accumulation.held, accumulation.film.pixels.size());
    if (whole_passes(accumulation.held) == 0 && !accumulation.held.extras.empty()) {
        throw Error({"", "the film has extra samples but not one whole pass", ""});
    }
}

void add_samples(Accumulation& sum, const Accumulation& more) {
    check_accumulation(sum);
    check_accumulation(more);
    if (sum.film.size != more.film.size) throw Error({"", "the films are of different sizes", ""});
    sum.held = joined(sum.held, more.held);
    sum.samples = samples_reached(sum.held, sum.film.pixels.size());

    add_layer(sum.variance, more.variance, [&](kernel::VariancePixel& a, const kernel::VariancePixel& b, size_t i) {
        a = {a.squares + b.squares, a.freedom + b.freedom};
        add_gap(a, sum.film.pixels[i], more.film.pixels[i]);
    });
    add_layer(sum.surface, more.surface, [](kernel::SurfacePixel& a, const kernel::SurfacePixel& b, size_t) {
        a = {a.albedo + b.albedo, a.normal + b.normal, a.position + b.position, a.count + b.count, a.hits + b.hits};
    });
    add_layer(sum.film, more.film, [](kernel::FilmPixel& a, const kernel::FilmPixel& b, size_t) {
        a = {{a.sum[0] + b.sum[0], a.sum[1] + b.sum[1]}, {a.count[0] + b.count[0], a.count[1] + b.count[1]}};
    });
}

}  // namespace tintype
