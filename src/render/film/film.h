#pragma once

#include "render/backend.h"
#include "render/film/noise_meter.h"

namespace tintype {

/// The sums of a render, on its device. It knows nothing of which samples they are, nor of threads.
class Film {
public:
    explicit Film(Backend& backend);

    /// Empties it. If that throws, it has no pixels.
    void reset(glm::ivec2 size, const FilmLayers& layers);

    /// Fills a film that was reset to the same size. Layers that `from` lacks start empty.
    void load(const Accumulation& from);

    /// Copies the sums into rasters of its own size.
    void store(Accumulation& to) const;

    /// Keeps the colour, and the layers that stay on.
    void set_layers(const FilmLayers& layers);

    /// Adds the batch that the back end traced last, and returns how many samples were rejected. The first pass has to
    /// come in order.
    uint32_t add(const kernel::Job& job);

    /// Adds the job's batch to the surface layers alone.
    void add_surfaces(const kernel::Job& job);

    const FilmLayers& layers() const { return layers_; }
    kernel::FilmView view() const;

    // Every pixel must have a sample for these.
    void resolve(FilmLayer layer, glm::vec4* host_pixels);
    void resolve_on_gpu(FilmLayer layer, glm::vec4* gpu_pixels, CUstream_st* stream);
    PixelReading read(glm::ivec2 pixel) const;
    std::optional<double> noise_percent() { return meter_.percent(view()); }
    std::vector<BlockSurvey> survey() { return meter_.survey(view()); }

private:
    uint32_t pixels() const { return size_.x * size_.y; }
    void make_room(uint32_t pixels, const FilmLayers& layers);
    kernel::ResolveLayer resolver(FilmLayer layer, glm::vec4* pixels);
    double stratification_gain(glm::ivec2 pixel) const;

    Backend& backend_;
    FilmDevice& device_;
    glm::ivec2 size_{0};
    FilmLayers layers_;
    uint32_t written_ = 0;  // pixels from the top left; the rest hold whatever was in memory
    FilmBuffer<kernel::FilmPixel> color_;
    FilmBuffer<kernel::SurfacePixel> surface_;
    FilmBuffer<kernel::VariancePixel> variance_;
    FilmBuffer<glm::vec4> staging_;
    NoiseMeter meter_;
};

}  // namespace tintype
