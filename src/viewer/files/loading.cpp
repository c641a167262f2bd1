#include "viewer/files/loading.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "import/additions.h"
#include "render/compile/precision.h"

namespace tintype::viewer {
namespace {

void replace_additions(Scene& scene, const std::string& additions, Warnings& warnings) {
    std::string opened = begin_editing(scene).edits.additions;
    set_additions(scene, additions, warnings);
    EditRecord record = *scene.edited;
    record.opened_additions = std::move(opened);
    scene.edited = std::make_shared<EditRecord>(std::move(record));
}

}  // namespace

SceneReader rereader_of(const SceneFacts& scene, bool only_if_changed, const std::optional<std::string>& additions) {
    return [=](const ReadLog& log) -> std::optional<OpenedScene> {
        Warnings warnings;
        OpenedScene opened{.scene = load_source(scene.recipe.source, warnings),
                           .name = scene.name,
                           .settings = scene.settings,
                           .recipe = scene.recipe,
                           .closed = scene.closed};
        opened.recipe.fingerprint = fingerprint_of(opened.recipe.source, opened.scene, log);
        if (only_if_changed && !additions && opened.recipe.fingerprint == scene.recipe.fingerprint) return std::nullopt;
        if (additions) replace_additions(opened.scene, *additions, warnings);

        const std::vector<Camera>& own = opened.scene.cameras;
        const bool began_with_its_own = scene.first_camera < std::min(scene.own_cameras, own.size());
        opened.settings.camera = (began_with_its_own ? own : scene.cameras)[scene.first_camera];
        warn_of_unseen(opened.scene, opened.settings.camera, scene.recipe.source.file.value_or("").string(), warnings);
        opened.warnings = warnings.lines();
        return opened;
    };
}

Loading::Loading(LoadPurpose purpose, std::string name, SceneReader read, const DeviceInfo& device,
                 const std::function<void()>& wake, Editor::Comparison compare)
    : purpose_(purpose),
      name_(std::move(name)),
      thread_([this, read = std::move(read), compare = std::move(compare), device,
               wake] { return run(read, compare, device, wake); },
              wake) {}

Loading::Loading(const SceneFacts& facts, EditedScene scene, const DeviceInfo& device,
                 const std::function<void()>& wake)
    : purpose_(LoadPurpose::bring_back),
      name_(facts.name),
      thread_([this, scene = std::move(scene), triangles = facts.triangles,
               device] { return std::optional(LoadedScene{.renderer = build(scene, triangles, device)}); },
              wake) {}

std::optional<LoadedScene> Loading::run(const SceneReader& read, const Editor::Comparison& compare,
                                        const DeviceInfo& device, const std::function<void()>& wake) {
    std::optional<OpenedScene> opened = read(log_);
    if (!opened || cancelled_) return std::nullopt;
    LoadedScene loaded{.facts = facts_of(*opened), .resumed = std::move(opened->resumed)};
    loaded.editor = std::make_unique<Editor>(std::move(opened->scene), wake);
    loaded.renderer = build(loaded.editor->snapshot(), loaded.facts.triangles, device);
    if (compare && !cancelled_) loaded.same = compare(*loaded.editor);
    return loaded;
}

std::unique_ptr<Renderer> Loading::build(const EditedScene& scene, uint64_t triangles, const DeviceInfo& device) {
    triangles_ = triangles;
    building_ = true;
    std::unique_ptr<Renderer> renderer;
    naming(name_,
           [&] { scene.use([&](const Scene& edited) { renderer = std::make_unique<Renderer>(edited, device); }); });
    return renderer;
}

Work Loading::work() const {
    const std::string step =
        building_ ? "preparing " + counted(triangles_, "triangle") : format_bytes(log_.bytes_read()) + " read";
    return {.title = (purpose_ == LoadPurpose::reload ? "Reloading " : "Opening ") + printable(name_),
            .detail = fmt::format("{}  \u00b7  {}", step, format_duration(clock_.seconds())),
            .can_cancel = purpose_ != LoadPurpose::first,
            .prominent = purpose_ != LoadPurpose::reload};
}

bool is_image_file(const fs::path& file) {
    constexpr std::array extensions{".exr", ".hdr", ".pfm", ".png",  ".jpg",  ".jpeg", ".webp", ".tga",
                                    ".bmp", ".gif", ".tif", ".tiff", ".avif", ".ktx2", ".dds"};
    return std::ranges::find(extensions, lower_extension(file)) != extensions.end();
}

bool is_plain_image(const fs::path& file) {
    try {
        return is_image_file(file) && (lower_extension(file) != ".exr" || !read_checkpoint_header(file));
    } catch (const Error&) {
        return false;  // opening it will say why
    }
}

}  // namespace tintype::viewer
