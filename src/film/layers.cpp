#include "film/layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "core/text.h"
#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

using namespace kernel;

template <class Stage>
void launch(Device& device, const FilmView& film, const BatchSamples& samples, FilmSum /*sum*/) {
    device.launch(Stage{film, samples}, samples.batch.pixel_count);
}

void accumulate_passes(Device& device, const FilmView& film, const BatchSamples& samples, FilmSum sum) {
    device.launch(AccumulateLight<LightPass::count>{film.records<PassesPixel>(sum), samples, samples.planes.passes},
                  samples.batch.pixel_count);
}

void accumulate_group(Device& device, const FilmView& film, const BatchSamples& samples, FilmSum sum) {
    const size_t group = static_cast<size_t>(sum) - static_cast<size_t>(FilmSum::first_light_group);
    const Aligned4* plane = samples.planes.groups + group * samples.planes.slots;
    device.launch(AccumulateLight<1>{film.records<GroupPixel>(sum), samples, plane}, samples.batch.pixel_count);
}

constexpr auto layers = std::to_array<LayerInfo>({
    {FilmLayer::albedo, FilmSum::surface, "albedo", "The colour of the first surface, without light"},
    {FilmLayer::normal, FilmSum::surface, "normal", "The shading normal, in camera space", {{"N.", "XYZ"}}},
    {FilmLayer::depth, FilmSum::depth, "depth", "The distance along the view, at each pixel's centre", {{"Z"}}, 1},
    {FilmLayer::position, FilmSum::surface, "position", "Of the first surface, in camera space"},
    {FilmLayer::variance, FilmSum::variance, "variance", "Of one sample, from those taken while this is on"},
    {FilmLayer::samples, FilmSum::color, "samples", "How many each pixel has", {{"SampleCount"}}, 1, true},
    {FilmLayer::object, FilmSum::object, "object", "Its number, from 1", {{"ObjectId"}}, 1, true},
    {FilmLayer::material, FilmSum::material, "material", "Its number, from 1", {{"MaterialId"}}, 1, true},
    {FilmLayer::cryptomatte, FilmSum::matte, "cryptomatte", "Soft masks of objects and materials, for compositing"},
    {FilmLayer::uv, FilmSum::uv, "uv", "The first set of texture coordinates", {{"UV.", "UV"}}, 2},
    {FilmLayer::world_normal,
     FilmSum::world_normal,
     "world_normal",
     "The shading normal, in the scene's axes",
     {{"WorldN.", "XYZ"}}},
    {FilmLayer::roughness, FilmSum::roughness, "roughness", "From 0 for a mirror to 1", {{"Roughness"}}, 1},
    {FilmLayer::motion, FilmSum::motion, "motion", "In pixels, to another camera or frame", {{"Motion.", "XY"}}, 2},
    {FilmLayer::light_groups, FilmSum::first_light_group, "light_groups", "The light of each source, or group of them"},
    {FilmLayer::emission, FilmSum::passes, "emission", "Lamps and the environment, as the camera sees them"},
    {FilmLayer::direct, FilmSum::passes, "direct", "Light that has bounced once", {{"direct.", "RGB"}}},
    {FilmLayer::indirect, FilmSum::passes, "indirect", "Light that has bounced more often", {{"indirect.", "RGB"}}},
    {FilmLayer::diffuse,
     FilmSum::passes,
     "diffuse",
     "What the first surface reflects diffusely",
     {{"diffuse.", "RGB"}}},
    {FilmLayer::specular, FilmSum::passes, "specular", "Its mirrored and glossy light", {{"specular.", "RGB"}}},
    {FilmLayer::transmission, FilmSum::passes, "transmission", "What comes through it", {{"transmission.", "RGB"}}},
    {FilmLayer::diffuse_direct, FilmSum::passes, "diffuse_direct", "The direct part of diffuse"},
    {FilmLayer::diffuse_indirect, FilmSum::passes, "diffuse_indirect", "The indirect part of diffuse"},
    {FilmLayer::specular_direct, FilmSum::passes, "specular_direct", "The direct part of specular"},
    {FilmLayer::specular_indirect, FilmSum::passes, "specular_indirect", "The indirect part of specular"},
    {FilmLayer::transmission_direct, FilmSum::passes, "transmission_direct", "The direct part of transmission"},
    {FilmLayer::transmission_indirect, FilmSum::passes, "transmission_indirect", "The indirect part of transmission"},
    // Those that are only shown have no name, and must stay last.
    {.layer = FilmLayer::color, .sum = FilmSum::color, .components = 4},
    {FilmLayer::guide, FilmSum::surface},
    {FilmLayer::noise, FilmSum::color},
    {FilmLayer::seen_albedo, FilmSum::sight},
    {FilmLayer::seen_normal, FilmSum::sight},
});

/// For a name that the table of sums makes up.
std::string_view kept(std::string name) {
    static std::deque<std::string> names;
    return names.emplace_back(std::move(name));
}

SumInfo matte_sum() {
    SumInfo info{.sum = FilmSum::matte,
                 .pixel_bytes = sizeof(MattePixel),
                 .source = SumInfo::Source::first_surfaces,
                 .accumulate = launch<AccumulateMatte>,
                 .counts = {{"state.matte.rays", offsetof(MattePixel, count)}},
                 .adds_up = false,
                 .merge = merge_mattes};
    for (const auto& [kind, first] :
         {std::pair{"object", offsetof(MattePixel, objects)}, {"material", offsetof(MattePixel, materials)}}) {
        for (size_t i = 0; i < Coverage::places; ++i) {
            const size_t entry = first + i * sizeof(Coverage::Entry);
            info.counts.push_back({kept(fmt::format("state.matte.{}{}.index", kind, i)), entry});
            info.counts.push_back({kept(fmt::format("state.matte.{}{}.hits", kind, i)),
                                   entry + offsetof(Coverage::Entry, hits), offsetof(MattePixel, count)});
        }
    }
    return info;
}

SumInfo passes_sum() {
    constexpr size_t count = offsetof(PassesPixel, count);
    SumInfo info{.sum = FilmSum::passes,
                 .pixel_bytes = sizeof(PassesPixel),
                 .accumulate = accumulate_passes,
                 .counts = {{"state.passes", count}}};
    for (uint32_t pass = 0; pass < LightPass::count; ++pass) {
        const auto layer = static_cast<FilmLayer>(static_cast<uint32_t>(FilmLayer::emission) + pass);
        info.totals.push_back(
            {{kept(fmt::format("{}.", info_of(layer).name)), "RGB"}, pass * sizeof(glm::dvec3), count, layer});
    }
    return info;
}

SumInfo group_sum(uint32_t group) {
    constexpr size_t count = offsetof(GroupPixel, count);
    return {.sum = sum_of_light_group(group),
            .pixel_bytes = sizeof(GroupPixel),
            .accumulate = accumulate_group,
            .counts = {{kept(fmt::format("state.light{}.count", group)), count}},
            .totals = {{{kept(fmt::format("state.light{}.", group)), "RGB"}, 0, count}}};
}

std::vector<SumInfo> list_sums() {
    constexpr size_t rays = offsetof(SurfacePixel, count), hits = offsetof(SurfacePixel, hits);
    constexpr size_t freedom = offsetof(VariancePixel, freedom), seen = offsetof(SightPixel, count);
    constexpr size_t even = offsetof(ColorPixel, count[0]), odd = offsetof(ColorPixel, count[1]);
    constexpr size_t wide_even = offsetof(BlurPixel, count[0]), wide_odd = offsetof(BlurPixel, count[1]);
    std::vector<SumInfo> sums{
        matte_sum(),
        passes_sum(),
        {.sum = FilmSum::surface,
         .pixel_bytes = sizeof(SurfacePixel),
         .source = SumInfo::Source::first_surfaces,
         .accumulate = launch<AccumulateSurface>,
         .counts = {{"state.rays", rays}, {"state.hits", hits, rays}},
         .totals = {{{"Albedo.", "RGB"}, offsetof(SurfacePixel, albedo), rays, FilmLayer::albedo},
                    {{"Ns.", "XYZ"}, offsetof(SurfacePixel, normal), rays, FilmLayer::normal, "state.length"},
                    {{"P.", "XYZ"}, offsetof(SurfacePixel, position), hits, FilmLayer::position}}},

        {.sum = FilmSum::sight,
         .pixel_bytes = sizeof(SightPixel),
         .source = SumInfo::Source::first_surfaces,
         .accumulate = launch<AccumulateSight>,
         .counts = {{"state.seen.rays", seen}},
         .totals = {{{"state.seen.albedo.", "RGB"}, offsetof(SightPixel, albedo), seen},
                    {{"state.seen.normal.", "XYZ"}, offsetof(SightPixel, normal), seen}}},

        {.sum = FilmSum::variance,
         .pixel_bytes = sizeof(VariancePixel),
         .accumulate = launch<AccumulateVariance>,
         .counts = {{"state.freedom", freedom}},
         .totals = {{.channels = {"Variance.", "RGB"},
                     .offset = offsetof(VariancePixel, squares),
                     .count_offset = freedom,
                     .never_negative = true}},
         .merge = add_gap_between_means},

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
    };
    for (uint32_t group = 0; group < max_light_groups; ++group) sums.push_back(group_sum(group));
    for (const LayerInfo& info : layers) {
        if (info.sum >= FilmSum::depth && info.sum <= FilmSum::motion)
            sums.push_back({info.sum, info.components * sizeof(float), SumInfo::Source::centers});
    }
    return sums;
}

FilmLayer layer_among(std::string_view name, std::vector<std::string_view> names) {
    const auto found = std::ranges::find(saved_layers(), name, &LayerInfo::name);
    if (found != saved_layers().end()) return found->layer;
    for (const LayerInfo& known : saved_layers()) names.push_back(known.name);
    throw Error({"", fmt::format("there is no layer \"{}\"", name), suggest(name, names)});
}

}  // namespace

std::span<const SumInfo> all_sums() {
    static const std::vector<SumInfo> sums = list_sums();
    return sums;
}

const SumInfo& info_of(FilmSum sum) { return *std::ranges::find(all_sums(), sum, &SumInfo::sum); }

std::span<const LayerInfo> saved_layers() { return {layers.begin(), std::ranges::find(layers, "", &LayerInfo::name)}; }

const LayerInfo& info_of(FilmLayer layer) { return *std::ranges::find(layers, layer, &LayerInfo::layer); }

FilmLayer layer_named(std::string_view name) { return layer_among(name, {}); }

std::set<FilmLayer> layers_named(std::string_view name) {
    const std::vector<std::string_view> sets{"all", "none", "passes"};
    if (std::ranges::count(sets, name) == 0) return {layer_among(name, sets)};
    std::set<FilmLayer> named;
    for (const LayerInfo& info : saved_layers()) {
        const bool is_one_pass = info.sum == FilmSum::passes && !info.channels;
        if (name == "all" || (name == "passes" && is_one_pass)) named.insert(info.layer);
    }
    return named;
}

FilmLayers FilmLayers::with_light_groups(size_t count) const {
    FilmLayers changed = *this;
    std::erase_if(changed.sums, [](FilmSum sum) { return sum >= FilmSum::first_light_group; });
    for (uint32_t group = 0; group < count && light_groups() > 0; ++group) changed.add(sum_of_light_group(group));
    return changed;
}

uint32_t FilmLayers::light_groups() const {
    return std::distance(sums.lower_bound(FilmSum::first_light_group), sums.end());
}

bool FilmLayers::needs(SumInfo::Source source, const FilmLayers& others) const {
    return std::ranges::any_of(sums, [&](FilmSum sum) { return info_of(sum).source == source && !others.has(sum); });
}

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
