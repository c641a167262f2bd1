#include "render/light_sorter.h"

#include "kernel/film/passes.h"

namespace tintype {

using namespace kernel;

uint32_t LightSorter::planes_for(const FilmLayers& layers) {
    return (layers.has(FilmSum::passes) ? LightPass::count : 0) + layers.light_groups();
}

uint32_t LightSorter::most_paths(const FilmLayers& layers, uint32_t staged) {
    constexpr uint32_t most_bytes = 384 << 20;
    return is_wanted(layers) ? most_bytes / (sizeof(LightTrail) + (planes_for(layers) + staged) * sizeof(Aligned4))
                             : UINT32_MAX;
}

void LightSorter::prepare(const FilmLayers& layers, uint32_t staged, uint32_t paths, Gathering& gathering) {
    if (!is_wanted(layers)) {
        planes_.release();
        return trails_.release();
    }
    Aligned4* planes = planes_.resize(size_t{paths} * (planes_for(layers) + staged));
    gathering.planes = {
        .passes = layers.has(FilmSum::passes) ? planes + size_t{paths} * layers.light_groups() : nullptr,
        .groups = layers.light_groups() > 0 ? planes : nullptr,
        .slots = paths,
        .staged = staged > 0 ? planes + size_t{paths} * planes_for(layers) : nullptr};
    gathering.trails = trails_.resize(paths);
    planes_.clear();
    trails_.clear();
}

}  // namespace tintype
