#include "viewer/files/saving.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/console.h"
#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "session/film_writer.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

/// The scene's name without its extension, in characters that no shell or file system minds.
std::string plain_stem(const std::string& scene_name) {
    constexpr size_t longest = 48;
    std::string stem;
    for (const char c : fs::path(scene_name).stem().string().substr(0, longest)) {
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_') {
            stem += c;
        } else if (!stem.empty() && stem.back() != '-') {
            stem += '-';
        }
    }
    if (stem.ends_with('-')) stem.pop_back();
    return stem.empty() ? "scene" : stem;
}

/// Creates `marker` unless it exists, as one step.
bool claim(const fs::path& marker, const fs::path& for_file) {
    std::FILE* created = std::fopen(marker.c_str(), "wx");
    if (created != nullptr) {
        std::fclose(created);
        return true;
    }
    if (errno == EEXIST) return false;
    throw Error({.where = for_file.string(),
                 .cause = "cannot be written: " + std::generic_category().message(errno),
                 .fix = "choose another folder in the Save tab, and save again"});
}

bool is_taken(const fs::path& stem) {
    return std::ranges::any_of(std::array{"", ".exr", ".png", ".jpg", ".hdr", ".pfm", ".toml", ".checkpoint.exr",
                                          ".mp4", ".webm", ".mp4.frames", ".webm.frames"},
                               [&](const char* extension) {
                                   std::error_code ignored;
                                   return fs::exists(fs::symlink_status(stem.string() + extension, ignored));
                               });
}

Outcome write_film(const Capture& capture, const SaveOrder& order) {
    const NewName name(order.folder, order.scene_name, extensions_of(order.format).front());
    const Recipe recipe = recipe_of(order, capture.film);
    FilmWriter writer({.cuda_device = order.cuda_device});
    const WrittenFiles files =
        writer.write(with_extensions(name.with(""), order.format), capture.accumulation, recipe, nullptr);

    const std::string saved = list_saved(files.saved);
    if (files.failures.empty()) return {fmt::format("{} ({} spp)", saved, capture.accumulation.samples)};
    return {describe(files.failures.front()) + (saved.empty() ? "" : ". " + saved), true};
}

}  // namespace

NewName::NewName(const fs::path& folder, const std::string& scene_name, const std::string& first_extension) {
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("tintype-{}-{:03}", plain_stem(scene_name), number);
        stem_ = folder / name;
        marker_ = folder / ("." + name + ".saving");
        if (is_taken(stem_) || !claim(marker_, with(first_extension))) continue;
        if (!is_taken(stem_)) return;  // again, for one who finished in between
        fs::remove(marker_);
    }
}

NewName::~NewName() { try_to_remove(marker_); }

Recipe recipe_of(const SaveOrder& order) { return order.scene ? order.scene->recipe(order.recipe) : order.recipe; }

Recipe recipe_of(const SaveOrder& order, const FilmStatus& film) {
    if (film.closed && order.closed) {
        Recipe recipe = order.closed->recipe;
        recipe.look = order.recipe.look;
        recipe.denoise = order.recipe.denoise && film.layers.has(FilmSum::surface);
        return recipe;
    }
    Recipe recipe = recipe_of(order);
    recipe.seconds = film.progress.seconds + (film.resumed ? recipe.seconds : 0);
    return recipe;
}

SavedFilm save_film(const std::shared_future<Capture>& film, const SaveOrder& order) {
    SavedFilm saved;
    try {
        const Capture& capture = film.get();
        saved = {write_film(capture, order), has_exr(order.format) ? capture.film : FilmStatus{}};
    } catch (const std::future_error&) {
        saved.outcome = {"nothing was saved, because rendering ended before its first whole pass", true};
    } catch (const std::exception& error) {
        saved.outcome = {message_of(error), true};
    }
    print_outcome(saved.outcome);
    return saved;
}

std::vector<std::string> extensions_of(SaveFormat format) {
    switch (format) {
        case SaveFormat::exr: return {".exr"};
        case SaveFormat::png: return {".png"};
        case SaveFormat::jpeg: return {".jpg"};
        case SaveFormat::hdr: return {".hdr"};
        case SaveFormat::pfm: return {".pfm"};
        case SaveFormat::exr_and_png: break;
    }
    return {".exr", ".png"};
}

std::vector<fs::path> with_extensions(const fs::path& stem, SaveFormat format) {
    std::vector<fs::path> files;
    for (const std::string& extension : extensions_of(format)) files.emplace_back(stem.string() + extension);
    return files;
}

std::string list_saved(const std::vector<fs::path>& files) {
    return files.empty() ? "" : "Saved " + join(files, " and ");
}

void print_outcome(const Outcome& outcome) {
    print_line(fmt::format("{}{}", outcome.failed ? "error: " : "", printable(outcome.message)));
}

}  // namespace tintype::viewer
