#include "viewer/editing/gizmo.h"

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <utility>

#include "scene/geometry/mesh_ops.h"

namespace tintype::viewer {
namespace {

constexpr double handle_length = 80, grip = 8;  // units of the interface
constexpr int ring_segments = 48;

glm::dvec3 unit_along(int axis) { return glm::dmat3(1)[axis % 3]; }

double distance_to_line(glm::dvec2 point, const std::vector<glm::dvec2>& line) {
    double least = INFINITY;
    for (size_t i = 1; i < line.size(); ++i) {
        const glm::dvec2 step = line[i] - line[i - 1];
        const double share = std::clamp(glm::dot(point - line[i - 1], step) / (glm::dot(step, step) + 1e-12), 0.0, 1.0);
        least = std::min(least, glm::distance(point, line[i - 1] + share * step));
    }
    return least;
}

}  // namespace

GizmoMode Gizmo::mode() const {
    const Editor* editor = workspace_.editor();
    const bool is_light =
        editor != nullptr && editor->outline.selected && editor->outline.selected->kind == PartKind::light;
    return is_light ? GizmoMode::move : workspace_.state.gizmo;
}

std::optional<glm::dvec3> Gizmo::pivot() const {
    const ViewerState& state = workspace_.state;
    const Editor* editor = workspace_.editor();
    const bool is_shown = state.panel_visible && state.tab == Tab::scene && !state.placing_highlight &&
                          state.rig.camera.projection != Projection::panorama;
    if (!is_shown || editor == nullptr || !editor->outline.selected) return std::nullopt;
    const SceneParts& parts = editor->parts();
    const auto [kind, index] = *editor->outline.selected;
    if (kind == PartKind::object)
        return bounds_after(parts, editor->edits(), objects_moving_with(parts, editor->edits(), index)).center();
    const std::optional<glm::dvec3> own =
        kind == PartKind::light ? values_of_light(parts, index).position : std::nullopt;
    return own ? std::optional(editor->light_edit(index).position.value_or(*own)) : std::nullopt;
}

std::optional<glm::dvec2> Gizmo::on_screen(glm::dvec3 point) const {
    const ViewerState& state = workspace_.state;
    const Rect image = image_rect(state);
    const std::optional<glm::dvec2> place = project(state.rig.camera, aspect_of(state.resolution), {point, 1});
    return place ? std::optional(glm::dvec2(image.origin) + *place * glm::dvec2(image.size)) : std::nullopt;
}

std::vector<Gizmo::Handle> Gizmo::handles() const {
    const std::optional<glm::dvec3> center = pivot();
    if (!center || !on_screen(*center)) return {};
    const ViewerState& state = workspace_.state;
    const Camera& camera = state.rig.camera;
    const double depth =
        camera.projection == Projection::orthographic ? 1 : glm::dot(*center - camera.eye, axes_of(camera).forward);
    const double pixels = handle_length * state.window.content_scale;
    const double length =
        2 * half_extent(camera, aspect_of(state.resolution)).y * depth * pixels / image_rect(state).size.y;

    std::vector<Handle> all;
    for (int axis = 0; axis < 3; ++axis) {
        Handle handle{axis};
        const auto reach = [&](glm::dvec3 offset) {
            if (const std::optional<glm::dvec2> point = on_screen(*center + length * offset))
                handle.line.push_back(*point);
        };
        if (mode() == GizmoMode::turn) {
            for (int i = 0; i <= ring_segments; ++i) {
                const double angle = 2 * std::numbers::pi * i / ring_segments;
                reach(std::cos(angle) * unit_along(axis + 1) + std::sin(angle) * unit_along(axis + 2));
            }
        } else {
            reach(0.15 * unit_along(axis));
            reach(unit_along(axis));
        }
        // An arrow that points at the camera would fling the selection away.
        const bool is_usable =
            handle.line.size() > 2 ||
            (handle.line.size() == 2 && glm::distance(handle.line[0], handle.line[1]) > 0.15 * pixels);
        if (is_usable) all.push_back(std::move(handle));
    }
    return all;
}

std::optional<int> Gizmo::axis_at(glm::dvec2 point) const {
    std::optional<int> nearest;
    double least = grip * workspace_.state.window.content_scale;
    for (const Handle& handle : handles()) {
        if (const double distance = distance_to_line(point, handle.line); distance < least) {
            least = distance;
            nearest = handle.axis;
        }
    }
    return nearest;
}

bool Gizmo::hover(glm::dvec2 point) {
    const std::optional<int> axis = axis_at(point);
    return std::exchange(hovered_, axis) != axis;
}

bool Gizmo::press(glm::dvec2 point) {
    const std::optional<int> axis = axis_at(point);
    if (!axis) return false;
    Editor& editor = *workspace_.editor();
    editor.finish_step();
    drag_ = {*axis, point, *pivot(), *editor.outline.selected, editor.edits(), workspace_.state.scene.serial};
    return true;
}

/// From the pivot to the point of the axis that is nearest to the cursor's ray.
double Gizmo::distance_along_axis(glm::dvec2 point) const {
    const ViewerState& state = workspace_.state;
    const Camera& camera = state.rig.camera;
    const CameraAxes axes = axes_of(camera);
    const Rect image = image_rect(state);
    const glm::dvec2 across = 2.0 * ((point - glm::dvec2(image.origin)) / glm::dvec2(image.size) - 0.5 - camera.shift) *
                              half_extent(camera, aspect_of(state.resolution));
    const glm::dvec3 offset = across.x * axes.right - across.y * axes.up, axis = unit_along(drag_->axis);
    const bool is_parallel = camera.projection == Projection::orthographic;
    const glm::dvec3 origin = is_parallel ? camera.eye + offset : camera.eye,
                     direction = glm::normalize(is_parallel ? axes.forward : axes.forward + offset);
    const glm::dvec3 sideways = axis - direction * glm::dot(axis, direction);
    return glm::dot(origin - drag_->pivot, sideways) / std::max(glm::dot(axis, sideways), 1e-3);
}

Transform Gizmo::transform_for(glm::dvec2 point, bool snaps) const {
    Transform transform{.pivot = drag_->pivot};
    const glm::dvec3 axis = unit_along(drag_->axis);
    const glm::dvec2 center = on_screen(drag_->pivot).value_or(glm::dvec2(0)), from = drag_->start - center,
                     to = point - center;
    if (mode() == GizmoMode::move) {
        transform.move = axis * (distance_along_axis(point) - distance_along_axis(drag_->start));
    } else if (mode() == GizmoMode::scale) {
        transform.scale = std::max(glm::dot(to, from) / glm::dot(from, from), 0.01);
    } else {
        const Camera& camera = workspace_.state.rig.camera;
        const bool is_reversed = (glm::dot(axis, drag_->pivot - camera.eye) < 0) != camera.mirrored;
        const double clockwise = std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)),
                     step = glm::radians(15.0);
        const double angle = snaps ? step * std::round(clockwise / step) : clockwise;
        transform.turn = glm::mat3_cast(glm::angleAxis(is_reversed ? -angle : angle, axis));
    }
    return transform;
}

void Gizmo::drag(glm::dvec2 point, bool snaps) {
    if (!drag_ || drag_->scene != workspace_.state.scene.serial) return;
    Editor& editor = *workspace_.editor();
    const SceneParts& parts = editor.parts();
    const Transform transform = transform_for(point, snaps);
    if (drag_->part.kind == PartKind::light) {
        LightEdit edit = editor.light_edit(drag_->part.index);
        edit.position = transform.applied_to(drag_->pivot);
        return editor.edit_light(drag_->part.index, edit);
    }
    SceneEdits edits = editor.edits();
    for (const uint32_t i : objects_moving_with(parts, edits, drag_->part.index)) {
        const ObjectEdit edit = transformed(parts, i, edit_of(drag_->edits.objects, parts.object_names[i]), transform);
        if (transform_fault(placement_after(parts, i, edit))) return;
        set_edit(edits.objects, parts.object_names[i], edit);
    }
    editor.change(std::move(edits), "the change to " + label_of(parts, drag_->part));
}

void Gizmo::release() {
    if (std::exchange(drag_, std::nullopt) && workspace_.editor() != nullptr) workspace_.editor()->finish_step();
}

}  // namespace tintype::viewer
