#pragma once

#include <filesystem>
#include <future>
#include <string>

#include "viewer/editing/edited_scene.h"
#include "viewer/state/render_thread.h"
#include "viewer/state/save_choices.h"
#include "viewer/state/work.h"

namespace tintype::viewer {

/// "tintype-SCENE-001" in a folder, with the first number that nothing there has under any extension. While this lives,
/// no other thread or viewer is given the same.
class NewName {
public:
    /// Throws Error if the folder cannot be written.
    NewName(const std::filesystem::path& folder, const std::string& scene_name, const std::string& first_extension);
    NewName(const NewName&) = delete;
    NewName& operator=(const NewName&) = delete;
    ~NewName();

    std::filesystem::path with(const std::string& extension) const { return stem_.string() + extension; }

private:
    std::filesystem::path stem_, marker_;
};

struct SaveOrder {
    Recipe recipe;                     // of the scene as it was loaded; its seconds are those from before this run
    std::optional<EditedScene> scene;  // unset if there has been no chance to edit it
    SaveFormat format = SaveFormat::exr_and_png;
    std::string scene_name;
    std::filesystem::path folder;
    int cuda_device = -1;  // for the denoiser
};

/// With the edits.
Recipe recipe_of(const SaveOrder& order);

struct SavedFilm {
    Outcome outcome;
    Film film;
};

/// Waits for the film, writes it under a new name, and prints how that went, since the window may be gone by then.
SavedFilm save_film(std::future<Capture> film, const SaveOrder& order);

std::vector<std::filesystem::path> with_extensions(const std::filesystem::path& stem, SaveFormat format);

/// "Saved a.exr and a.png".
std::string list_saved(const std::vector<std::filesystem::path>& files);

void print_outcome(const Outcome& outcome);

}  // namespace tintype::viewer
