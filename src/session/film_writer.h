#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "checkpoint/keeper.h"
#include "checkpoint/recipe.h"
#include "core/error.h"
#include "denoise/denoiser.h"

namespace tintype {

struct WrittenFiles {
    std::vector<fs::path> saved;
    std::vector<Problem> failures;
};

/// Saves a film in several formats, denoised if its recipe asks.
class FilmWriter {
public:
    explicit FilmWriter(const DenoiserOptions& denoising = {}) : denoising_(denoising) {}

    /// Neither a file that cannot be written nor a denoiser that fails costs the other files. Once `hurried` returns
    /// true, nothing is denoised or compressed. See SaveOptions for `keeper`.
    WrittenFiles write(std::span<const fs::path> files, const Accumulation& film, const Recipe& recipe,
                       RenderKeeper* keeper, const std::function<bool()>& hurried = {});

private:
    DenoiserOptions denoising_;
    std::unique_ptr<Denoiser> denoiser_;  // started when it is first needed
};

/// Runs `action`, and returns whatever it threw.
std::optional<Problem> problem_from(const std::function<void()>& action);

}  // namespace tintype
