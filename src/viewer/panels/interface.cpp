#include "viewer/panels/interface.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "viewer/editing/panels.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/theme.h"

namespace tintype::viewer {
namespace {

struct KeyRelease {
    GLFWwindow* window;
    int key, scancode, modifiers;
};

/// ImGui 1.86 sees only the keys that are down as a frame begins, so a tap between two frames is held until the next.
std::vector<KeyRelease> late_releases;

void release_keys() {
    for (const auto& [window, key, scancode, modifiers] : std::exchange(late_releases, {})) {
        ImGui_ImplGlfw_KeyCallback(window, key, scancode, GLFW_RELEASE, modifiers);
    }
}

/// Dims the image and the panels.
void draw_veil() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0, 0, 0, 120));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("veil", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
    ImGui::End();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

void draw_overlay(Session& session, const Controls& controls) {
    ViewerState& state = session.state;
    if (state.overlay == Overlay::none) return;
    draw_veil();
    switch (state.overlay) {
        case Overlay::help: return draw_help_panel(state, controls.shortcuts());
        case Overlay::open: return draw_open_panel(session);
        case Overlay::warnings: return draw_warnings_panel(state);
        case Overlay::unsaved: return draw_unsaved_panel(session);
        case Overlay::none: return;
    }
}

}  // namespace

Interface::Interface(const Window& window) {
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;  // frames are drawn only when something changes
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Interface::~Interface() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Interface::build(const Workspace& workspace, Controls& controls) {
    Session& session = workspace.session;
    ViewerState& state = session.state;
    const glm::dvec2 scales(state.window.content_scale, state.window.to_pixels({1, 1}).x);
    if (glm::distance(scales, themed_for_) > 0.05) {
        themed_for_ = scales;
        ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them again, with the new fonts
        apply_theme(state.window);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();

    draw_selection(session);
    draw_over_image(workspace.inspector);
    draw_side_panel(workspace);
    draw_status_bar(workspace);
    draw_notices(session);
    draw_overlay(session, controls);
    if (state.picking_focus) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

    controls.interface_has_pointer = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    controls.interface_has_keys = ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive();
    ImGui::Render();
    release_keys();
}

void Interface::clear_backdrop() {
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(palette::backdrop);
    glClearColor(color.x, color.y, color.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void Interface::draw() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

void Interface::forward_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    // Tab hides the panel. ImGui would take it as a wish to type into the next slider.
    if (key == GLFW_KEY_TAB) return;
    std::erase_if(late_releases, [&](const KeyRelease& release) { return release.key == key; });
    if (action == GLFW_RELEASE) return late_releases.push_back({window, key, scancode, modifiers});
    ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
}

}  // namespace tintype::viewer
