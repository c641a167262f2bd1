#pragma once

#include <memory>
#include <string>

#include "viewer/inspection/film_job.h"

namespace tintype {
class Denoiser;
}

namespace tintype::viewer {

struct DenoisedPicture {
    FloatImage image;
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
    struct Layers {
        FloatImage color, albedo, normal;
        uint32_t samples = 0;
    };

    void start(Workspace& workspace);
    void finish();

    std::unique_ptr<Denoiser> denoiser_;  // only the job's thread touches it while there is one
    std::optional<Revision> attempted_;
    std::shared_ptr<const DenoisedPicture> picture_;
    std::string failure_;
    std::optional<FilmJob<Layers, DenoisedPicture>> job_;
};

}  // namespace tintype::viewer
