#include "import/edit_files.h"
#include "import/import.h"
#include "viewer/editing/building.h"
#include "viewer/workspace/wording.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

void Workspace::add_model(const fs::path& file) {
    if (measuring_) return tell("Another model is still being read");
    next_model_ = file;
    measuring_.emplace(
        [file] {
            Warnings told_by_the_reload;
            return bounds_of(load_scene(file, {}, told_by_the_reload));
        },
        wake_);
}

bool Workspace::finish_measuring() {
    if (!measuring_ || !measuring_->ready()) return false;
    try {
        const Bounds bounds = measuring_->take();
        if (editor_) viewer::add_model(*editor_, state, next_model_, bounds);
    } catch (const std::exception& error) {
        report_error(message_of(error));
    }
    measuring_.reset();
    return true;
}

void Workspace::set_texture(uint32_t material, const MaterialParameter& parameter, const fs::path& file) {
    if (!editor_ || material >= editor_->parts().materials.size()) return;
    try {
        Warnings warnings;
        const auto texture =
            load_texture(file.parent_path(), file.filename().string(), parameter, file.string(), warnings);
        if (!warnings.empty()) report_error(warnings.lines().front());
        if (!texture || (!warnings.empty() && size_of(texture->image) == glm::ivec2(1))) return;  // it is a stand-in

        MaterialEdit edit = editor_->material_edit(material);
        edit.textures[std::string(parameter.map_key)] = texture;
        if (parameter.color != nullptr) edit.*parameter.color = glm::vec3(1);
        if (parameter.number != nullptr && parameter.most == 1) edit.*parameter.number = 1;
        if (parameter.key == "bump_height" && !edit.bump_height) edit.bump_height = state.scene.footing.radius / 200;
        editor_->finish_step();
        editor_->edit_material(material, edit);
        editor_->finish_step();
    } catch (const std::exception& error) {
        report_error(message_of(error));
    }
}

}  // namespace tintype::viewer
