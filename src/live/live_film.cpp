#include "live/live_film.h"

#include "checkpoint/file.h"
#include "image/write_image.h"
#include "session/job.h"
#include "session/open_scene.h"

namespace tintype {

FloatImage LiveFilms::denoise(uint32_t view) const {
    const Accumulation film = snapshot->download(view);
    return backed(denoiser->denoise(film), backing_of(film.settings));
}

std::vector<std::string> LiveFilms::save(uint32_t view, const fs::path& file, const SettingChoices& look,
                                         bool overwrite) const {
    check_image_path(file);
    check_is_no_input(file, {.inputs = inputs});
    Recipe developed = recipe;
    choose_development(developed, {.settings = look});
    const Accumulation film = snapshot->download(view);
    const std::optional<FloatImage> denoised =
        developed.denoise ? std::optional(denoiser->denoise(film)) : std::nullopt;
    RenderKeeper keeper;
    tintype::save(file, film, developed,
                  {.denoised = denoised ? &*denoised : nullptr, .keeper = overwrite ? nullptr : &keeper});
    return keeper.take_news();
}

FloatImage SharedDenoiser::denoise(const Accumulation& film) {
    const std::scoped_lock lock(mutex_);
    if (!denoiser_) denoiser_.emplace(options_);
    return *denoiser_->denoise(film);
}

}  // namespace tintype
