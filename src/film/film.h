#pragma once

#include "film/device_image.h"
#include "film/host_film.h"
#include "film/noise_meter.h"

namespace tintype {

namespace kernel {
struct ResolveLayer;
}

/// One pixel of a film.
struct PixelReading {
    glm::vec4 color{0};
    uint32_t samples = 0;
    /// Of the colour; unset below two samples. It is good to about a fifth with the variance layer. Without, it comes
    /// from the pixel's two halves alone, and is right only on average.
    std::optional<glm::vec3> standard_error;
    std::optional<glm::vec3> albedo, normal, position, variance;  // see FilmLayer; unset unless they are gathered
};

/// The sums of a render, on its device. It knows nothing of which samples they are, nor of threads.
class Film {
public:
    explicit Film(Device& device);

    /// Empties it. If that throws, it has no pixels.
    void reset(glm::ivec2 size, const FilmLayers& layers, const Backing& backing);

    /// Fills a film that was reset to the same size. Sums that `from` lacks start empty.
    void load(const HostFilm& from);
    HostFilm download() const;

    /// Keeps the colour, and the layers that stay on.
    void set_layers(const FilmLayers& layers);

    /// Says how `batch` is to be added. The caller fills in what it has traced.
    kernel::BatchSamples prepare(const kernel::Batch& batch) const;

    /// Each adds to the sums that are made of what it names. The radiance comes last, and in the first pass in order.
    void add_first_surfaces(const kernel::BatchSamples& samples);
    /// Returns how many samples were rejected.
    uint32_t add_radiance(const kernel::BatchSamples& samples);

    /// Makes a layer zero, as those of the pixels' centres must be before they are traced.
    void clear(FilmSum sum) { buffer(sum).clear(); }

    const FilmLayers& layers() const { return layers_; }
    kernel::FilmView view() const;

    // Every pixel must have a sample for these.

    /// `pixels` is on the host or, if a `stream` is given, on this film's GPU.
    void resolve(FilmLayer layer, glm::vec4* pixels, CUstream_st* stream);
    void resolve(FilmLayer layer, const DeviceImage& image);  // of its size and its device

    size_t pixel_count() const { return static_cast<size_t>(size_.x) * size_.y; }

    /// Whether it has light groups that took every sample that the colour did.
    bool has_whole_light_groups() const;

    PixelReading read(glm::ivec2 pixel) const;
    std::optional<Noise> noise() { return meter_.read(view()); }
    std::vector<BlockSurvey> survey() { return meter_.survey(view()); }

private:
    Buffer<std::byte>& buffer(FilmSum sum) { return sums_[static_cast<size_t>(sum)]; }
    void accumulate(const kernel::BatchSamples& samples, SumInfo::Source source);
    kernel::ResolveLayer resolver(FilmLayer layer, glm::vec4* pixels);
    double stratification_gain(glm::ivec2 pixel) const;

    /// `count` pixels of one row.
    template <class Pixel>
    std::vector<Pixel> fetch(glm::ivec2 first, size_t count = 1) const;

    Device& device_;
    glm::ivec2 size_{0};
    FilmLayers layers_;
    glm::vec3 behind_{0};
    bool has_late_groups_ = false;
    uint32_t written_ = 0;  // pixels from the top left; the rest hold whatever was in memory
    std::vector<Buffer<std::byte>> sums_;
    Buffer<glm::vec4> staging_{device_};
    Buffer<uint32_t> rejected_{device_};
    NoiseMeter meter_{device_};
};

}  // namespace tintype
