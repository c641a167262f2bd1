#pragma once

#include <mutex>

#include "checkpoint/recipe.h"
#include "denoise/denoiser.h"
#include "film/snapshot.h"
#include "live/live_pose.h"

namespace tintype {

/// Started when a film first wants it, and then kept for the others. Threads may share it.
class SharedDenoiser {
public:
    explicit SharedDenoiser(const DenoiserOptions& options) : options_(options) {}

    FloatImage denoise(const Accumulation& film);

private:
    DenoiserOptions options_;
    std::mutex mutex_;
    std::optional<Denoiser> denoiser_;
};

/// The finished views of one pass of a LiveRenderer, which later changes to the scene leave alone. Failures throw
/// Error.
struct LiveFilms {
    std::shared_ptr<const FilmSnapshot> snapshot;
    Recipe recipe;                         // of each view
    std::vector<fs::path> inputs;          // the scene's files
    std::shared_ptr<const LivePose> pose;  // of the scene, for the motion of other films
    std::shared_ptr<SharedDenoiser> denoiser;

    FloatImage denoise(uint32_t view) const;

    /// `look` is laid over the recipe's, and may ask for denoising. Returns a line for any render that was moved aside.
    std::vector<std::string> save(uint32_t view, const fs::path& file, const SettingChoices& look,
                                  bool overwrite) const;
};

}  // namespace tintype
