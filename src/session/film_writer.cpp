#include "session/film_writer.h"

#include <exception>
#include <new>

#include "checkpoint/file.h"

namespace tintype {

std::optional<Problem> problem_from(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.problem();
    } catch (const std::bad_alloc&) {
        return Problem{"", "out of memory", "use a lower resolution or fewer layers"};
    } catch (const std::exception& error) {
        return Problem{"", error.what(), ""};
    }
    return std::nullopt;
}

WrittenFiles FilmWriter::write(std::span<const fs::path> files, const Accumulation& film, const Recipe& recipe,
                               RenderKeeper* keeper, const std::function<bool()>& hurried) {
    const auto in_a_hurry = [&] { return hurried && hurried(); };
    WrittenFiles written;
    std::optional<FloatImage> denoised;
    if (recipe.denoise && !in_a_hurry()) {
        const std::optional<Problem> problem = problem_from([&] {
            if (!denoiser_) denoiser_ = std::make_unique<Denoiser>(denoising_);
            denoised = denoiser_->denoise(film, hurried);
        });
        if (problem) written.failures.push_back(*problem);
    }
    for (const fs::path& file : files) {
        const SaveOptions options{.denoised = denoised ? &*denoised : nullptr, .quick = in_a_hurry(), .keeper = keeper};
        if (const std::optional<Problem> problem = problem_from([&] { save(file, film, recipe, options); })) {
            written.failures.push_back(*problem);
        } else {
            written.saved.push_back(file);
        }
    }
    return written;
}

}  // namespace tintype
