#include <array>

#include "viewer/editing/gizmo.h"
#include "viewer/editing/panels.h"
#include "viewer/editing/selection_marks.h"
#include "viewer/inspection/zoom.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

constexpr ImU32 dark_edge = IM_COL32(0, 0, 0, 150);  // under each bright line, so that it shows on any picture
constexpr std::array axis_colors{IM_COL32(240, 84, 84, 255), IM_COL32(110, 200, 80, 255), IM_COL32(80, 140, 255, 255)};

void draw_light_marks(ImDrawList& list, const ViewerState& state, const Editor& editor, uint32_t light) {
    const Rect image = image_rect(state);
    const SelectionMarks marks =
        marks_of_light(editor.parts(), editor.edits(), light, state.rig.camera, aspect_of(state.resolution));
    const auto on_screen = [&](glm::dvec2 position) {
        return to_interface(glm::dvec2(image.origin) + position * glm::dvec2(image.size));
    };
    for (const auto& [color, width] : {std::pair(dark_edge, scaled(4)), {palette::accent, scaled(2)}}) {
        for (const auto& [from, to] : marks.lines) list.AddLine(on_screen(from), on_screen(to), color, width);
        if (marks.point) list.AddCircle(on_screen(*marks.point), scaled(7), color, 0, width);
    }
}

void draw_handle(ImDrawList& list, const Gizmo::Handle& handle, GizmoMode mode, ImU32 color, float edge) {
    for (const glm::dvec2 point : handle.line) list.PathLineTo(to_interface(point));
    list.PathStroke(color, 0, scaled(2.5f) + edge);
    const ImVec2 tip = to_interface(handle.line.back());
    const float size = scaled(5) + edge / 2;
    if (mode == GizmoMode::scale) list.AddRectFilled({tip.x - size, tip.y - size}, {tip.x + size, tip.y + size}, color);
    if (mode != GizmoMode::move) return;
    const glm::vec2 along = size * glm::vec2(glm::normalize(handle.line.back() - handle.line.front()));
    list.AddTriangleFilled({tip.x + 1.8f * along.x, tip.y + 1.8f * along.y},
                           {tip.x - along.x - along.y, tip.y - along.y + along.x},
                           {tip.x - along.x + along.y, tip.y - along.y - along.x}, color);
}

}  // namespace

void draw_selection(Workspace& workspace, const Gizmo& gizmo) {
    const ViewerState& state = workspace.state;
    const Editor* editor = workspace.editor();
    const Rect visible = overlap(image_rect(state), image_area(state));
    if (!state.panel_visible || state.tab != Tab::scene || editor == nullptr || !editor->outline.selected ||
        visible.size.y <= 0)
        return;

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(to_interface(visible.origin), to_interface(visible.origin + visible.size));
    if (const Part part = *editor->outline.selected; part.kind == PartKind::light)
        draw_light_marks(list, state, *editor, part.index);
    for (const Gizmo::Handle& handle : gizmo.handles()) {
        draw_handle(list, handle, gizmo.mode(), dark_edge, scaled(2));
        draw_handle(list, handle, gizmo.mode(),
                    gizmo.active_axis() == handle.axis ? palette::bright_accent : axis_colors[handle.axis], 0);
    }
    list.PopClipRect();
}

}  // namespace tintype::viewer
