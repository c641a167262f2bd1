#include "viewer/panels/interface.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "viewer/editing/panels.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

struct KeyRelease {
    GLFWwindow* window;
    int key, scancode, modifiers;
};

/// ImGui 1.86 sees only the keys that are down as a frame begins, so a tap between two frames is held until the next.
/// Later versions queue their input.
constexpr bool queues_input = IMGUI_VERSION_NUM >= 18700;
std::vector<KeyRelease> late_releases;

void release_keys() {
    for (const auto& [window, key, scancode, modifiers] : std::exchange(late_releases, {})) {
        ImGui_ImplGlfw_KeyCallback(window, key, scancode, GLFW_RELEASE, modifiers);
    }
}

/// Dims the image and the panels.
void draw_dimming() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0, 0, 0, 120));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("dimming", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
    ImGui::End();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

void draw_overlay(Workspace& workspace, const Controls& controls) {
    ViewerState& state = workspace.state;
    if (state.overlay == Overlay::none) return;
    draw_dimming();
    switch (state.overlay) {
        case Overlay::help: return draw_help_panel(state, controls.shortcuts());
        case Overlay::open: return draw_open_panel(workspace);
        case Overlay::warnings: return draw_warnings_panel(state);
        case Overlay::unsaved: return draw_unsaved_panel(workspace);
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

void Interface::build(PanelContext context, Controls& controls) {
    context.swatches = &swatches_;
    Workspace& workspace = context.workspace;
    ViewerState& state = workspace.state;
    const glm::dvec2 scales(state.window.content_scale, state.window.to_pixels({1, 1}).x);
    if (glm::distance(scales, themed_for_) > 0.05) {
        themed_for_ = scales;
        ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them again, with the new fonts
        apply_theme(state.window);
    } else if (needs_more_glyphs()) {
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        load_fonts(state.window.content_scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::GetIO().Fonts->ClearInputData();  // the files, which for Chinese or Japanese are tens of megabytes each
    ImGui_ImplGlfw_NewFrame();
    // Without a queue, ImGui would drop text that was typed just before Ctrl went down.
    ImGuiIO& io = ImGui::GetIO();
    const bool hides_control = !queues_input && !io.InputQueueCharacters.empty() && std::exchange(io.KeyCtrl, false);
    ImGui::NewFrame();

    draw_selection(workspace, controls.gizmo());
    draw_over_image(context.inspector);
    draw_side_panel(context);
    draw_status_bar(context);
    draw_notices(workspace);
    draw_overlay(workspace, controls);
    if (state.picking_focus || state.placing_highlight) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

    controls.interface_has_pointer = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    controls.interface_has_keys = io.WantTextInput && ImGui::IsAnyItemActive();
    ImGui::Render();
    if (hides_control) io.KeyCtrl = true;
    release_keys();
    if (has_unread_input() || needs_more_glyphs()) request_frame_in(0);
}

bool Interface::has_unread_input() {
#if IMGUI_VERSION_NUM >= 18700
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
    return false;
#endif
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
    if (!queues_input && action == GLFW_RELEASE) return late_releases.push_back({window, key, scancode, modifiers});
    ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
}

}  // namespace tintype::viewer
