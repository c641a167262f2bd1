#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "core/console.h"
#include "core/files.h"
#include "core/text.h"
#include "import/edit_files.h"
#include "viewer/editing/building.h"
#include "viewer/editing/editor.h"
#include "viewer/editing/panels.h"
#include "viewer/panels/fields.h"
#include "viewer/workspace/workspace.h"

// What a button and a shortcut both do: saving the scene, copying its command, undoing.

namespace tintype::viewer {
namespace {

SavedView view_of(const ViewerState& state) { return {all_settings_to_save(state), state.bookmarks}; }

/// In the Save tab's folder, unless it is the scene's own file of edits or a whole path has been typed.
fs::path chosen_file(const Editor& editor, const ViewerState& state) {
    const fs::path folder = expand_home(state.saving.folder);
    const fs::path typed = expand_home(std::string(trim(editor.save_form.name)));
    if (typed.empty()) return editor.suggested_file(folder);
    return folder / (lower_extension(typed) == ".toml" ? typed : fs::path(typed.string() + ".toml"));
}

/// The options that a scene file has no keys for.
std::string options_left_out(const SavedView& view) {
    std::string options;
    for (const Setting& setting : all_settings()) {
        if (setting.key.empty() && setting.get(view.settings) != setting.get({}))
            options += fmt::format(" {}", setting.option);
    }
    return options.empty() ? "" : fmt::format(". It cannot hold{}, which Copy command adds", options);
}

/// Both a file of edits and a command have to name the scene's file. Says so if there is none.
bool has_a_file(Workspace& workspace) {
    const bool is_in_a_program = workspace.state.scene.recipe.source.is_in_a_program;
    if (is_in_a_program) workspace.report_error("this scene was made or changed in Python, so no file describes it");
    return !is_in_a_program;
}

/// Asks before it replaces a file of edits that is not this scene's. The Editor replaces no other kind.
void save_scene(Workspace& workspace, Editor& editor) {
    if (!has_a_file(workspace)) return;
    const fs::path file = chosen_file(editor, workspace.state);
    const bool is_anothers = is_present(file) && !same_file(file, editor.saved_file());
    if (is_anothers && is_edit_file(file) && editor.save_form.to_replace != file) {
        editor.save_form.to_replace = file;
        return workspace.tell(fmt::format("{} is there already. Save again to replace it", printable(file.string())));
    }
    editor.save_form.to_replace.clear();
    try {
        editor.save(file, view_of(workspace.state));
        workspace.tell(fmt::format("Saved {}{}", printable(file.string()), options_left_out(view_of(workspace.state))));
        print_line(fmt::format("Saved {}", printable(file.string())));
    } catch (const Error& error) {
        workspace.report_error(error.what());
    }
}

void copy_command(Workspace& workspace, const Editor& editor) {
    if (!has_a_file(workspace)) return;
    const RenderCommand command = editor.command(view_of(workspace.state));
    ImGui::SetClipboardText(command.text.c_str());
    workspace.tell(command.caveat.empty() ? "Copied the render command" : "Copied the command. " + command.caveat);
}

void remove_selected(Editor& editor) {
    if (editor.outline.selected) remove_part(editor, *editor.outline.selected);
}

}  // namespace

void draw_scene_export_section(Workspace& workspace) {
    Editor* editor = workspace.editor();
    if (editor == nullptr) return;
    heading("SCENE");
    const size_t count = editor->edits().count();
    const std::string parts = count == 0 ? "None" : counted(count, "part");
    readout("Edited", editor->has_unsaved_edits() ? parts + ", not saved" : parts,
            "The objects, materials and lights that differ from the original file");
    const std::string suggested = printable(chosen_file(*editor, workspace.state).filename().string());
    text_field("Name", editor->save_form.name, suggested.c_str(), "A name in the folder above, or a whole path");

    const float width = share_of_row(2);
    const bool replaces = editor->save_form.to_replace == chosen_file(*editor, workspace.state);
    if (button(replaces ? "Replace it###save" : "Save scene###save",
               "A small TOML file with your edits and this view. It refers to the original, which is never changed "
               "(Ctrl+E)",
               width)) {
        save_scene(workspace, *editor);
    }
    ImGui::SameLine();
    if (button("Copy command", "The tintype render command that gives this picture (Ctrl+C)", width)) {
        copy_command(workspace, *editor);
    }
}

std::vector<Shortcut> editing_shortcuts(Workspace& workspace) {
    const auto with_editor = [&workspace](auto act) {
        return [&workspace, act] {
            if (workspace.editor() != nullptr) std::invoke(act, *workspace.editor());
        };
    };
    constexpr int control = GLFW_MOD_CONTROL;
    return {
        {GLFW_KEY_Z, control, "Ctrl+Z", "Undo an edit", with_editor(&Editor::undo), true},
        {GLFW_KEY_Y, control, "Ctrl+Y", "Redo it", with_editor(&Editor::redo), true},
        {GLFW_KEY_Z, control | GLFW_MOD_SHIFT, nullptr, "Redo it", with_editor(&Editor::redo), true},
        {GLFW_KEY_DELETE, 0, "Delete", "Remove, hide or show what is selected", with_editor(remove_selected)},
        {GLFW_KEY_D, control, "Ctrl+D", "Duplicate it", with_editor([&workspace](Editor& editor) {
             if (editor.outline.selected && has_a_file(workspace))
                 duplicate(editor, workspace.state, *editor.outline.selected);
         })},
        {GLFW_KEY_E, control, "Ctrl+E", "Save the edits and the view as a scene",
         with_editor([&workspace](Editor& editor) { save_scene(workspace, editor); })},
        {GLFW_KEY_C, control, "Ctrl+C", "Copy the render command",
         with_editor([&workspace](Editor& editor) { copy_command(workspace, editor); })},
    };
}

}  // namespace tintype::viewer
