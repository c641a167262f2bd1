#include "viewer/state/loading.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "render/precision.h"
#include "viewer/state/readouts.h"

namespace tintype::viewer {

SceneReader rereader_of(const SceneFacts& scene, bool only_if_changed) {
    return [=](const ReadLog& log) -> std::optional<OpenedScene> {
        Warnings warnings;
        OpenedScene opened{.scene = load_source(scene.recipe.source, warnings),
                           .name = scene.name,
                           .settings = scene.settings,
                           .look = scene.look,
                           .recipe = scene.recipe};
        opened.recipe.fingerprint = fingerprint_of(opened.recipe.source, opened.scene.sources, log);
        if (only_if_changed && opened.recipe.fingerprint == scene.recipe.fingerprint) return std::nullopt;

        const std::vector<Camera>& own = opened.scene.cameras;
        const bool began_with_its_own = scene.first_camera < std::min(scene.own_cameras, own.size());
        opened.settings.camera = (began_with_its_own ? own : scene.cameras)[scene.first_camera];
        warn_of_unseen(opened.scene, opened.settings.camera, scene.recipe.source.file.value_or("").string(), warnings);
        opened.warnings = warnings.lines();
        return opened;
    };
}

Loading::Loading(LoadPurpose purpose, std::string name, SceneReader read, const Device& device,
                 const std::function<void()>& wake)
    : purpose_(purpose),
      name_(std::move(name)),
      thread_([this, read = std::move(read), device, wake] { return run(read, device, wake); }, wake) {}

std::optional<LoadedScene> Loading::run(const SceneReader& read, const Device& device,
                                        const std::function<void()>& wake) {
    std::optional<OpenedScene> opened = read(log_);
    if (!opened || cancelled_) return std::nullopt;
    LoadedScene loaded{.facts = facts_of(*opened), .resumed = std::move(opened->resumed)};
    triangles_ = loaded.facts.triangles;
    building_ = true;
    loaded.editor = std::make_unique<Editor>(std::move(opened->scene), wake);
    try {
        loaded.editor->snapshot().use(
            [&](const Scene& scene) { loaded.renderer = std::make_unique<Renderer>(scene, device); });
    } catch (const Error& error) {
        throw Error({name_, error.problem().cause, error.problem().fix});  // the renderer knows no file names
    }
    return loaded;
}

Work Loading::work() const {
    const std::string step =
        building_ ? "preparing " + counted(triangles_, "triangle") : format_bytes(log_.bytes_read()) + " read";
    return {.title = (purpose_ == LoadPurpose::reload ? "Reloading " : "Opening ") + printable(name_),
            .detail = fmt::format("{}  \u00b7  {}", step, format_duration(clock_.seconds())),
            .can_cancel = purpose_ != LoadPurpose::first,
            .prominent = purpose_ != LoadPurpose::reload};
}

bool is_image_file(const std::filesystem::path& file) {
    constexpr std::array extensions{".exr", ".hdr", ".pfm", ".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"};
    return std::ranges::find(extensions, lower_extension(file)) != extensions.end();
}

bool is_plain_image(const std::filesystem::path& file) {
    try {
        return is_image_file(file) && (lower_extension(file) != ".exr" || !read_checkpoint_header(file));
    } catch (const Error&) {
        return false;  // opening it will say why
    }
}

}  // namespace tintype::viewer
