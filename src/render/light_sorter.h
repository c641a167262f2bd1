#pragma once

#include "device/buffer.h"
#include "film/layers.h"
#include "render/pool_run.h"

namespace tintype {

/// The memory in which a batch's light is sorted into passes and light groups. It has none until a film wants those.
class LightSorter {
public:
    explicit LightSorter(Device& device) : planes_(device), trails_(device) {}

    static bool is_wanted(const FilmLayers& layers) { return planes_for(layers) > 0; }

    /// That a batch may have. Here and below, `staged` counts the planes of StagedLight.
    static uint32_t most_paths(const FilmLayers& layers, uint32_t staged);

    /// Points `gathering` at empty planes for a batch of so many paths, if the layers want any.
    void prepare(const FilmLayers& layers, uint32_t staged, uint32_t paths, Gathering& gathering);

private:
    static uint32_t planes_for(const FilmLayers& layers);

    Buffer<kernel::Aligned4> planes_;
    Buffer<kernel::LightTrail> trails_;
};

}  // namespace tintype
