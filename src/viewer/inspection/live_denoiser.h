#pragma once

#include <memory>
#include <string>

#include "viewer/inspection/film_job.h"

namespace tintype {
class Denoiser;
struct NoisyImages;
}  // namespace tintype

namespace tintype::viewer {

struct DenoisedPicture {
    std::shared_ptr<const DeviceImage> image;
    uint64_t serial = 0;   // of the film
    uint32_t samples = 0;  // a pixel, that it was made from
    double seconds = 0;
    std::string denoiser;  // the library and its device
};

/// Keeps a denoised copy of the render, and makes another each time the samples have grown by half, or have stopped.
class LiveDenoiser {
public:
    LiveDenoiser();
    ~LiveDenoiser();

    /// Returns whether there is anything new to show. If denoising fails, it says why and clears `wanted`.
    bool update(Workspace& workspace, bool& wanted);

    /// Null unless there is one of that very film.
    std::shared_ptr<const DenoisedPicture> picture_of(const FilmStatus& film) const;

    bool busy() const { return job_ && !job_->cancelled(); }

    /// Why it last failed, and what to do about it; empty if it has not.
    const std::string& failure() const { return failure_; }

private:
    /// Its images keep their memory from one job to the next, since allocating stalls a GPU.
    struct Layers {
        std::shared_ptr<NoisyImages> images;
        uint32_t samples = 0;
    };

    std::optional<DenoisedPicture> denoise(const Layers& layers, int cuda_device,
                                           const std::function<bool()>& cancelled);
    void start(Workspace& workspace);
    void finish();

    // Only the job touches these while there is one.
    std::unique_ptr<Denoiser> denoiser_;
    std::shared_ptr<NoisyImages> spare_layers_;
    std::vector<std::shared_ptr<DeviceImage>> results_;

    std::optional<Revision> attempted_;
    std::shared_ptr<const DenoisedPicture> picture_;
    std::string failure_;
    std::optional<FilmJob<Layers, DenoisedPicture>> job_;
};

}  // namespace tintype::viewer
