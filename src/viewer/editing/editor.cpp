#include "viewer/editing/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/files.h"
#include "import/additions.h"
#include "import/edit_files.h"
#include "import/environment_file.h"
#include "scene/geometry/mesh_ops.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

/// Names a part whose edit no longer means what it did, if there is one.
std::string warning_for_reload(const SceneParts& before, const SceneParts& after, const SceneEdits& edits) {
    const auto gone = [&](PartKind kind, auto names, const auto& entries) -> std::string {
        for (const auto& entry : entries) {
            const std::optional<uint32_t> was = (before.*names).find(entry.first);
            if (!was || (after.*names).find(entry.first)) continue;
            return fmt::format("{} is no longer in the scene, so its edit does nothing",
                               label_of(before, {kind, *was}));
        }
        return "";
    };
    for (const std::string& warning : {gone(PartKind::object, &SceneParts::object_names, edits.objects),
                                       gone(PartKind::material, &SceneParts::material_names, edits.materials),
                                       gone(PartKind::light, &SceneParts::light_names, edits.lights)}) {
        if (!warning.empty()) return warning;
    }
    for (uint32_t was = 0; was < before.objects.size(); ++was) {
        const PartName& name = before.object_names[was];
        const PartName& material = before.material_names[before.objects[was].material];
        if (!edits.objects.contains(name) && !(material == name && edits.materials.contains(name))) continue;
        const std::optional<uint32_t> is = after.object_names.find(name);
        if (!is || after.objects[*is].to_world == before.objects[was].to_world) continue;
        return fmt::format("{} has moved in the file, or is another object now; check its edit",
                           label_of(before, {PartKind::object, was}));
    }
    return "";
}

std::optional<Part> first_part_of(const SceneParts& parts, const std::string& addition) {
    for (const auto& [kind, names] :
         {std::pair(PartKind::object, &parts.object_names), {PartKind::light, &parts.light_names}}) {
        for (uint32_t i = 0; i < names->size(); ++i) {
            const bool is_added = kind == PartKind::light ? parts.is_added_light(i) : parts.is_added_object(i);
            if (is_added && belongs_to((*names)[i].name, addition)) return Part{kind, i};
        }
    }
    return std::nullopt;
}

}  // namespace

Editor::Editor(Scene scene, std::function<void()> wake)
    : wake_(std::move(wake)),
      transparent_(scene.hints->transparent),
      first_lighting_(scene.origin.environment.value_or(!scene.environment              ? "none"
                                                        : scene.environment_is_supplied ? "studio"
                                                                                        : "")),
      cameras_(scene.cameras),
      watch_(scene, wake_),
      scene_(std::make_shared<SharedScene>(std::move(scene))),
      history_(scene_->loaded().edits),
      posted_(edits()),
      file_edits_(scene_->opened_edits()),
      saved_{.file = scene_->loaded().file, .cameras = cameras_, .transparent = transparent_} {
    if (!saved_.file.empty()) saved_.edits = file_edits_;
}

Editor::News Editor::update(bool follow_files) {
    if (follow_files) follow_environment_file();
    if (!warning_.empty()) return {.changed = true, .warning = std::exchange(warning_, "")};
    if (!reading_ || !reading_->ready()) return {};
    News news{.changed = true};
    try {
        const Reading reading = reading_->take();
        if (!next_request_) adopt_reading(reading);
        news.warning = reading.warning;
    } catch (const std::exception& error) {
        news.error = message_of(error);
    }
    reading_.reset();
    start_reading();
    if (follow_files) follow_environment_file();
    return news;
}

std::function<void(Renderer&)> Editor::take_update() {
    if (posted_ == shown_edits()) return {};
    posted_ = shown_edits();
    return [scene = scene_, edits = posted_](Renderer& renderer) { scene->show(renderer, edits); };
}

std::function<bool(Renderer&)> Editor::relighting() const {
    return [scene = scene_, edits = posted_](Renderer& renderer) { return scene->relight(renderer, edits); };
}

std::function<void(Renderer&)> Editor::take_new_renderer() {
    posted_ = shown_edits();
    return [scene = scene_, edits = posted_](Renderer&) { scene->replace_renderer(edits); };
}

SceneEdits Editor::shown_edits() const {
    SceneEdits shown = edits();
    shown.additions = scene_->loaded().edits.additions;
    return shown;
}

std::optional<std::string> Editor::own_additions() const {
    return edits().additions != file_edits_.additions ? std::optional(edits().additions) : std::nullopt;
}

void Editor::abandon_additions() {
    history_.rewrite([failed = edits().additions, &had = scene_->loaded().edits.additions](SceneEdits& state) {
        if (state.additions == failed) state.additions = had;
    });
    awaited_part.clear();
}

void Editor::edit_object(uint32_t object, const ObjectEdit& edit) {
    if (transform_fault(placement_after(parts(), object, edit))) return;
    SceneEdits next = edits();
    set_edit(next.objects, parts().object_names[object], edit);
    change(std::move(next), "the change to " + label_of(parts(), {PartKind::object, object}));
}

void Editor::edit_material(uint32_t material, const MaterialEdit& edit) {
    SceneEdits next = edits();
    set_edit(next.materials, parts().material_names[material], edit);
    change(std::move(next), "the change to the material " + label_of(parts(), {PartKind::material, material}));
}

void Editor::edit_light(uint32_t light, const LightEdit& edit) {
    SceneEdits next = edits();
    set_edit(next.lights, parts().light_names[light], edit);
    change(std::move(next), "the change to the light " + label_of(parts(), {PartKind::light, light}));
}

void Editor::edit_environment(const EnvironmentEdit& edit) {
    SceneEdits next = edits();
    next.environment = edit;
    change(std::move(next), "the change to the environment");
}

void Editor::set_environment(const std::string& choice) {
    next_request_ = {choice};
    if (!reading_) start_reading();
}

void Editor::follow_environment_file() {
    const std::shared_ptr<const LoadedEnvironment>& chosen = edits().environment.replacement;
    const fs::path file = chosen && chosen != file_edits_.environment.replacement ? chosen->file : fs::path();
    if (file != environment_file_) {
        environment_file_ = file;
        environment_watcher_.reset();
        if (!file.empty()) environment_watcher_.emplace(std::vector{file}, chosen->read_at, wake_);
    }
    if (reading_ || !environment_watcher_ || !environment_watcher_->take_change()) return;
    next_request_ = {chosen->choice, chosen};
    start_reading();
}

void Editor::start_reading() {
    if (!next_request_) return;
    request_ = *std::exchange(next_request_, std::nullopt);
    reading_.emplace(
        [choice = request_.choice] {
            Warnings warnings;
            const auto surroundings =
                std::make_shared<const LoadedEnvironment>(load_environment_choice(choice, warnings));
            return Reading{surroundings, warnings.empty() ? "" : warnings.lines().front()};
        },
        wake_);
}

void Editor::adopt_reading(const Reading& reading) {
    if (request_.stale) {
        if (request_.stale->digest == reading.surroundings->digest) return;  // it was only touched
        const auto refresh = [&](SceneEdits& state) {
            if (state.environment.replacement == request_.stale) state.environment.replacement = reading.surroundings;
        };
        history_.rewrite(refresh);
        refresh(saved_.edits);
        return;
    }
    EnvironmentEdit edit = edits().environment;
    edit.replacement = reading.surroundings;
    finish_step();
    edit_environment(edit);
    finish_step();
}

void Editor::set_environment_up(glm::dvec3 up) {
    const std::optional<Environment>& environment = surroundings().environment;
    const glm::dvec3 own =
        glm::normalize(scene_->origin().up_axis.value_or(environment ? environment->to_world[1] : glm::dvec3(0, 1, 0)));
    const auto tilt = glm::distance(own, glm::normalize(up)) < 1e-9 ? std::nullopt : std::optional(up);
    history_.rewrite([&](SceneEdits& state) { state.environment.up = tilt; });
}

const std::string& Editor::lighting() const {
    const std::shared_ptr<const LoadedEnvironment>& replacement = edits().environment.replacement;
    return replacement ? replacement->choice : first_lighting_;
}

void Editor::turn_environment(double angle) {
    EnvironmentEdit edit = edits().environment;
    edit.rotation = std::remainder(std::round(10 * (edit.rotation + angle)), 3600) / 10;
    edit_environment(edit);
}

const LoadedEnvironment& Editor::surroundings() const {
    const std::shared_ptr<const LoadedEnvironment>& replacement = edits().environment.replacement;
    return replacement ? *replacement : *scene_->loaded().own;
}

void Editor::toggle_visible(Part part) {
    finish_step();
    if (part.kind == PartKind::object) {
        ObjectEdit edit = object_edit(part.index);
        edit.visible = !edit.visible;
        edit_object(part.index, edit);
    } else if (part.kind == PartKind::light) {
        LightEdit edit = light_edit(part.index);
        edit.visible = !edit.visible;
        edit_light(part.index, edit);
    }
    finish_step();
}

void Editor::reset_all() {
    change({}, "the reset of all edits");
    finish_step();
}

void Editor::restore(SceneEdits edits) {
    finish_step();
    change(std::move(edits), "the return to a kept render");
    finish_step();
}

void Editor::select_object(std::optional<uint32_t> object) {
    const bool exists = object && *object < parts().objects.size();
    outline.reveal(exists ? std::optional(Part{PartKind::object, *object}) : std::nullopt);
}

bool Editor::has_unsaved_edits() const {
    const auto differs = [&](SceneEdits kept) {
        kept.environment.up = edits().environment.up;
        return kept != edits();
    };
    // With no file of edits, those that it was loaded with are a saved render's.
    return differs(saved_.edits) && (!saved_.file.empty() || differs(scene_->opened_edits()));
}

fs::path Editor::suggested_file(const fs::path& folder) const {
    if (!saved_.file.empty()) return saved_.file;
    const std::string stem = scene_->origin().file.empty() ? "scene" : scene_->origin().file.stem().string();
    std::string name = stem + "-edited.toml";
    for (int i = 2; is_present(folder / name); ++i) name = fmt::format("{}-edited-{}.toml", stem, i);
    return folder / name;
}

void Editor::save(const fs::path& file, const SavedView& view) {
    const EditRecord& loaded = scene_->loaded();
    EditFile content{scene_->origin(), edits(), {view.settings.camera}, view.settings};
    content.cameras.front().name = "Saved view";
    content.cameras.insert(content.cameras.end(), view.bookmarks.begin(), view.bookmarks.end());
    for (const Camera& camera : loaded.cameras) {
        if (std::ranges::count(view.bookmarks, camera.name, &Camera::name) == 0) content.cameras.push_back(camera);
    }
    save_edit_file(file, content);
    saved_ = {fs::absolute(file), edits(), content.cameras, view.settings.transparent};
    if (!same_file(file, loaded.file)) return;
    file_edits_ = edits();
    watch_.overlook_writing();
}

RenderCommand Editor::command(const SavedView& view) const {
    NamedScene scene{scene_->origin(), saved_.cameras, saved_.transparent};
    SceneEdits others = edits();
    const EnvironmentEdit lighting = std::exchange(others.environment, {});
    // Options can say what has been done to the environment, but they tilt only one that was supplied.
    const bool options_can_say = !lighting.up || !first_lighting_.empty() || lighting.replacement;
    const bool unsaved = edits() != saved_.edits, original_will_do = unsaved && others.count() == 0 && options_can_say;
    if (original_will_do) {
        scene.cameras = parts().cameras;
        scene.environment_rotation = lighting.rotation;
        scene.environment_strength = lighting.strength;
        if (lighting.replacement) scene.origin.environment = lighting.replacement->choice;
        if (lighting.up) scene.origin.up_axis = lighting.up;
    } else if (!saved_.file.empty()) {
        scene.origin.file = saved_.file;
        // `--env` would drop the file's edits of the environment, and a file that has any says what they apply to.
        if (saved_.edits.environment != EnvironmentEdit{}) scene.origin.environment.reset();
    }
    return render_command(scene, view, unsaved && !original_will_do);
}

Editor::Comparison Editor::comparison() const {
    return [shown = snapshot(), edits = edits(), file_edits = file_edits_](const Editor& reloaded) {
        const SameScene same{shown.edits(), carry_over(file_edits, edits, reloaded.file_edits_)};
        return reloaded.snapshot(same.edits).digest() == shown.digest() ? std::optional(same) : std::nullopt;
    };
}

void Editor::take_over(Editor& earlier) {
    watch_.check_against(earlier.watch_);
    history_ = earlier.history_;
    history_.rewrite([&](SceneEdits& state) { state = carry_over(earlier.file_edits_, state, file_edits_); });
    if (!earlier.saved_.file.empty() && !same_file(earlier.saved_.file, saved_.file)) saved_ = earlier.saved_;
    outline.take_over(earlier.outline, earlier.parts(), parts());
    save_form = earlier.save_form;
    if (!earlier.awaited_part.empty()) outline.reveal(first_part_of(parts(), earlier.awaited_part));
    if (scene_->origin().import == earlier.scene_->origin().import)
        warning_ = warning_for_reload(earlier.parts(), parts(), edits());
    if (!earlier.reading_) return;
    next_request_ = earlier.next_request_.value_or(earlier.request_);
    start_reading();
}

}  // namespace tintype::viewer
