#pragma once

#include <future>
#include <string>

#include "session/open_scene.h"
#include "viewer/editing/edited_scene.h"
#include "viewer/files/save_choices.h"
#include "viewer/render/render_thread.h"
#include "viewer/workspace/work.h"

namespace tintype::viewer {

/// "tintype-SCENE-001" in a folder, with the first number that nothing there has under any extension. While this lives,
/// no other thread or viewer is given the same.
class NewName {
public:
    /// Throws Error if the folder cannot be written.
    NewName(const fs::path& folder, const std::string& scene_name, const std::string& first_extension);
    NewName(const NewName&) = delete;
    NewName& operator=(const NewName&) = delete;
    ~NewName();

    fs::path with(const std::string& extension) const { return stem_.string() + extension; }

private:
    fs::path stem_, marker_;
};

struct SaveOrder {
    Recipe recipe;                       // of the scene as it was loaded; its seconds are those from before this run
    std::optional<EditedScene> scene;    // unset if there has been no chance to edit it
    std::optional<ClosedRender> closed;  // what the scene was opened for; it counts only if the film is that one
    SaveFormat format = SaveFormat::exr_and_png;
    std::string scene_name;
    fs::path folder;
    int cuda_device = -1;  // for the denoiser
};

/// With the edits.
Recipe recipe_of(const SaveOrder& order);

/// With the film's time too. A closed render keeps the recipe that it was saved with, but for the look.
Recipe recipe_of(const SaveOrder& order, const FilmStatus& film);

struct SavedFilm {
    Outcome outcome;
    FilmStatus film;
};

/// Waits for the film, writes it under a new name, and prints how that went, since the window may be gone by then.
SavedFilm save_film(const std::shared_future<Capture>& film, const SaveOrder& order);

std::vector<fs::path> with_extensions(const fs::path& stem, SaveFormat format);

/// "Saved a.exr and a.png".
std::string list_saved(const std::vector<fs::path>& files);

void print_outcome(const Outcome& outcome);

}  // namespace tintype::viewer
