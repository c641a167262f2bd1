#include "film/layers.h"

#include <algorithm>
#include <array>

#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

using namespace kernel;

template <class Stage>
void launch(Device& device, const FilmView& film, const BatchSamples& samples) {
    device.launch(Stage{film, samples}, samples.batch.pixel_count);
}

constexpr auto layers = std::to_array<LayerInfo>({
    {FilmLayer::albedo, FilmSum::surface, "albedo", "The colour of the first surface, without light"},
    {FilmLayer::normal, FilmSum::surface, "normal", "The shading normal, in camera space", {{"N.", "XYZ"}}},
    {FilmLayer::depth, FilmSum::surface, "depth", "The distance along the view", {{"Z"}}},
    {FilmLayer::position, FilmSum::surface, "position", "Of the first surface, in camera space"},
    {FilmLayer::variance, FilmSum::variance, "variance", "Of one sample, from those taken while this is on"},
    {FilmLayer::samples, FilmSum::color, "samples", "How many each pixel has", {{"SampleCount"}}},
    // Those that are only shown have no name, and must stay last.
    {FilmLayer::color, FilmSum::color},
    {FilmLayer::guide, FilmSum::surface},
    {FilmLayer::noise, FilmSum::color},
});

}  // namespace

std::span<const SumInfo> all_sums() {
    constexpr size_t rays = offsetof(SurfacePixel, count), hits = offsetof(SurfacePixel, hits);
    constexpr size_t freedom = offsetof(VariancePixel, freedom);
    constexpr size_t even = offsetof(ColorPixel, count[0]), odd = offsetof(ColorPixel, count[1]);
    constexpr size_t wide_even = offsetof(BlurPixel, count[0]), wide_odd = offsetof(BlurPixel, count[1]);
    static const std::array<SumInfo, film_sum_count> sums{{
        {.sum = FilmSum::surface,
         .pixel_bytes = sizeof(SurfacePixel),
         .of_first_surfaces = true,
         .accumulate = launch<AccumulateSurface>,
         .counts = {{"state.rays", rays}, {"state.hits", hits, rays}},
         .totals = {{{"Albedo.", "RGB"}, offsetof(SurfacePixel, albedo), rays, FilmLayer::albedo},
                    {{"Ns.", "XYZ"}, offsetof(SurfacePixel, normal), rays, FilmLayer::normal, "state.length"},
                    {{"P.", "XYZ"}, offsetof(SurfacePixel, position), hits, FilmLayer::position}}},

        {.sum = FilmSum::variance,
         .pixel_bytes = sizeof(VariancePixel),
         .accumulate = launch<AccumulateVariance>,
         .counts = {{"state.freedom", freedom}},
         .totals = {{.channels = {"Variance.", "RGB"},
                     .offset = offsetof(VariancePixel, squares),
                     .count_offset = freedom,
                     .never_negative = true}},
         .after_merging = add_gap_between_means},

        {.sum = FilmSum::blur,
         .pixel_bytes = sizeof(BlurPixel),
         .accumulate = launch<AccumulateBlur>,
         .counts = {{"state.wide.even.count", wide_even}, {"state.wide.odd.count", wide_odd}},
         .totals = {{{"state.wide.even.", "Y"}, offsetof(BlurPixel, sum[0]), wide_even},
                    {{"state.wide.odd.", "Y"}, offsetof(BlurPixel, sum[1]), wide_odd}}},

        {.sum = FilmSum::color,
         .pixel_bytes = sizeof(ColorPixel),
         .accumulate = launch<AccumulateColor>,
         .counts = {{"even.count", even}, {"odd.count", odd}},
         .totals = {{{"even.", "RGBA"}, offsetof(ColorPixel, sum[0]), even},
                    {{"odd.", "RGBA"}, offsetof(ColorPixel, sum[1]), odd}}},
    }};
    return sums;
}

const SumInfo& info_of(FilmSum sum) { return *std::ranges::find(all_sums(), sum, &SumInfo::sum); }

std::span<const LayerInfo> saved_layers() { return {layers.begin(), std::ranges::find(layers, "", &LayerInfo::name)}; }

const LayerInfo& info_of(FilmLayer layer) { return *std::ranges::find(layers, layer, &LayerInfo::layer); }

FilmLayers FilmLayers::with(FilmSum sum, bool is_on) const {
    FilmLayers changed = *this;
    changed.sums.erase(sum);
    if (is_on) changed.add(sum);
    return changed;
}

uint64_t FilmLayers::bytes_per_pixel() const {
    uint64_t bytes = 0;
    for (const SumInfo& info : all_sums()) bytes += has(info.sum) ? info.pixel_bytes : 0;
    return bytes;
}

}  // namespace tintype
