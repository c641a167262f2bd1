#pragma once

#include "device/buffer.h"
#include "film/accumulation.h"
#include "film/film.h"

namespace tintype {

/// A copy of a film that stays on its device, and outlives the renderer. It may hold several views of one size, each
/// below the last. Failures throw Error.
class FilmSnapshot {
public:
    /// Every pixel of `film` has a sample. `first` describes the first view, and needs no film.
    FilmSnapshot(std::shared_ptr<Device> device, const Film& film, Accumulation first, std::vector<Camera> cameras);

    const std::shared_ptr<Device>& device() const { return device_; }
    const FilmLayers& layers() const { return layers_; }
    uint32_t views() const { return static_cast<uint32_t>(cameras_.size()); }

    /// Without its film.
    Accumulation describe(uint32_t view) const;
    Accumulation download(uint32_t view) const;

    /// The layer's components in `count` views, with no gaps: floats, or integers if they are whole numbers.
    Buffer<uint32_t> pack(FilmLayer layer, uint32_t light_group, uint32_t first_view, uint32_t count) const;

private:
    size_t pixels_of_a_view() const;

    std::shared_ptr<Device> device_;
    FilmLayers layers_;
    Accumulation first_;
    std::vector<Camera> cameras_;
    Buffer<std::byte> memory_{*device_};  // for all the sums, since every allocation stalls a GPU
    kernel::FilmView view_;
};

}  // namespace tintype
