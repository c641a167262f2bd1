#include "checkpoint/keeper.h"

#include <fmt/core.h>

#include <utility>

#include "checkpoint/attributes.h"
#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "core/files.h"
#include "core/platform/file_system.h"
#include "core/text.h"

namespace tintype {
namespace {

/// It asks for nothing else, so that a render of a later version, or one that a tool has rewritten, counts too.
double seconds_rendered(const fs::path& file) {
    std::optional<double> seconds;
    try {
        if (is_exr(file)) AttributeReader(ExrFile(file).attributes()).number("seconds", seconds);
    } catch (const Error&) {
        return 0;  // it is damaged, and holds nothing that could be had back
    }
    return seconds.value_or(0);
}

bool holds_samples_of(const Accumulation& film, const Recipe& recipe, const fs::path& file) {
    const std::optional<Checkpoint> saved = header_if_sound(file);
    if (!saved || !includes(film.held, saved->accumulation.held)) return false;
    RenderSettings settings = film.settings;
    settings.seed = saved->accumulation.settings.seed;  // each sample has its own
    return is_same_render(*saved, recipe, settings);
}

fs::path move_to_free_name(const fs::path& file) {
    for (int number = 1;; ++number) {
        fs::path name = file;
        name.replace_extension(fmt::format(".kept-{}.exr", number));
        const std::error_code reason = rename_to_free_name(file, name);
        if (!reason) return name;
        if (reason == std::errc::file_exists) continue;
        throw Error({file.string(),
                     "it holds a long render, and cannot be moved aside: " + lower_case(reason.message()),
                     "choose another name, or give --overwrite"});
    }
}

}  // namespace

bool RenderKeeper::keep(const fs::path& old, const Accumulation* film, const Recipe* recipe) {
    const double seconds = seconds_rendered(old);
    if (seconds <= seconds_worth_keeping || (film != nullptr && holds_samples_of(*film, *recipe, old))) return false;

    const std::scoped_lock lock(mutex_);
    const fs::path kept = move_to_free_name(old);
    news_.push_back(fmt::format("{} held {} of rendering that the new file lacks, so it is kept as {}", old.string(),
                                format_duration(seconds), kept.string()));
    drop_outgrown(kept);
    kept_.push_back(kept);
    return true;
}

/// Two renders that write to one name move each other's checkpoints aside, and would fill the disk with them.
void RenderKeeper::drop_outgrown(const fs::path& newest) {
    const std::optional<Checkpoint> later = header_if_sound(newest);
    if (!later) return;
    std::erase_if(kept_, [&](const fs::path& earlier) {
        return holds_samples_of(later->accumulation, later->recipe, earlier) && try_to_remove(earlier);
    });
}

std::vector<std::string> RenderKeeper::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
}

std::optional<fs::path> name_before_keeping(const fs::path& file) {
    if (!file.stem().extension().string().starts_with(".kept-")) return std::nullopt;
    return file.parent_path() / file.stem().replace_extension(".exr");
}

AtomicFile::Guard guard_of(RenderKeeper* keeper, const Accumulation* film, const Recipe* recipe) {
    if (keeper == nullptr) return {};
    return [=](const fs::path& old) { return keeper->keep(old, film, recipe); };
}

}  // namespace tintype
