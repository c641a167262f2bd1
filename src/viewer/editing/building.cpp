#include "viewer/editing/building.h"

#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>

#include "import/additions.h"
#include "import/toml/write.h"
#include "scene/edit/material_edits.h"
#include "scene/environments.h"
#include "viewer/editing/transforms.h"

namespace tintype::viewer {
namespace {

using native::put;

/// Directions on the floor as the camera has them, and the lengths and the light that suit the subject.
struct Layout {
    Footing footing;
    glm::dvec3 right, towards_camera;
    double radius, white;  // the radiance that the exposure takes to 1

    explicit Layout(const ViewerState& state)
        : footing(state.scene.footing),
          right(axes_of({.eye = state.rig.camera.eye, .target = state.rig.camera.target, .up = footing.up}).right),
          towards_camera(glm::cross(right, footing.up)),
          radius(footing.radius),
          white(std::exp2(-state.look.exposure)) {}

    /// Where the middle of something of this size goes.
    glm::dvec3 beside_subject(double half_width, double half_height) const {
        const double rise = footing.height + half_height - glm::dot(footing.middle, footing.up);
        return footing.middle + right * (0.8 * radius + half_width) + footing.up * rise;
    }

    glm::dvec3 to_lamp() const { return glm::normalize(right + 0.6 * towards_camera + footing.up); }
    double lamp_distance() const { return 3 * radius; }
};

std::string free_name(const Editor& editor, std::string_view stem) {
    const SceneParts& parts = editor.parts();
    const auto is_taken = [&](const std::string& name) {
        return parts.object_names.find({name}) || parts.light_names.find({name}) || parts.material_names.find({name}) ||
               addition_of(editor.edits().additions, name);
    };
    std::string name = valid_utf8(stem);
    std::ranges::replace(name, '/', ' ');
    const std::string first = name;
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{} {}", first, number);
    return name;
}

void commit(Editor& editor, SceneEdits edits, const std::string& name) {
    editor.finish_step();
    editor.change(std::move(edits), "the addition of " + name);
    editor.finish_step();
    editor.awaited_part = name;
}

void add_table(Editor& editor, std::string_view key, const std::string& name, toml::table entry, SceneEdits edits) {
    toml::table root;
    put(entry, "name", name);
    native::append_table(root, key) = std::move(entry);
    edits.additions = join_additions(edits.additions, native::text_of(root));
    commit(editor, std::move(edits), name);
}

void add_soft_box(Editor& editor, const Layout& layout, glm::dvec3 target, glm::dvec3 to_lamp) {
    toml::table entry;
    put(entry, "position", target + layout.lamp_distance() * to_lamp);
    put(entry, "target", target);
    put(entry, "size", 1.5 * layout.radius);
    entry.insert(
        "material",
        toml::table{{"type", "matte"}, {"color", 0}, {"emission", 1}, {"emission_strength", 8 * layout.white}});
    add_table(editor, "quad", free_name(editor, "Soft box"), std::move(entry), editor.edits());
}

void add_light(Editor& editor, const Layout& layout, Addable kind) {
    const double irradiance = 2 * layout.white, distance = layout.lamp_distance();
    toml::table entry{{"type", kind == Addable::sun ? "sun" : kind == Addable::spot_light ? "spot" : "point"}};
    put(entry, "strength", kind == Addable::sun ? irradiance : irradiance * distance * distance);
    if (kind == Addable::sun) {
        put(entry, "azimuth", angles_of(layout.to_lamp()).x);
        put(entry, "elevation", angles_of(layout.to_lamp()).y);
        put(entry, "size", 3);
    } else {
        put(entry, "position", layout.footing.middle + distance * layout.to_lamp());
    }
    if (kind == Addable::spot_light) put(entry, "target", layout.footing.middle);
    const char* name = kind == Addable::sun ? "Sun" : kind == Addable::spot_light ? "Spot light" : "Point light";
    add_table(editor, "light", free_name(editor, name), std::move(entry), editor.edits());
}

void add_shape(Editor& editor, const Layout& layout, Addable kind) {
    const double half = layout.radius / 4;
    toml::table entry{{"material", toml::table{{"color", 0.6}, {"roughness", 0.35}}}};
    put(entry, "position", layout.beside_subject(half, half));
    put(entry, "rotation", euler_angles_of(turn_upright(layout.footing.up)), glm::dvec3(0));
    kind == Addable::box ? put(entry, "size", 2 * half) : put(entry, "radius", half);
    if (kind == Addable::cylinder) put(entry, "height", 2 * half);
    const std::string key = kind == Addable::box ? "box" : kind == Addable::sphere ? "sphere" : "cylinder";
    add_table(editor, key, free_name(editor, static_cast<char>(key.front() - 'a' + 'A') + key.substr(1)),
              std::move(entry), editor.edits());
}

/// A duplicate's parts begin with the edits of the originals, and a step away from them.
void copy_edits(SceneEdits& edits, const SceneParts& parts, Part part,
                const std::function<PartName(const PartName&)>& renamed, glm::dvec3 step) {
    if (part.kind == PartKind::light) {
        const PartName& name = parts.light_names[part.index];
        LightEdit edit = edit_of(edits.lights, name);
        if (const auto own = values_of_light(parts, part.index).position)
            edit.position = edit.position.value_or(*own) + step;
        return set_edit(edits.lights, renamed(name), edit);
    }
    for (const uint32_t object : objects_moving_with(parts, edits, part.index)) {
        const PartName &name = parts.object_names[object],
                       &material = parts.material_names[parts.objects[object].material];
        ObjectEdit edit = edit_of(edits.objects, name);
        edit.move += step;
        set_edit(edits.objects, renamed(name), edit);
        if (material == name && parts.is_added_object(object))
            set_edit(edits.materials, renamed(name), edit_of(edits.materials, material));
    }
}

/// Unset for an object or a light of the base, even one that has an addition's name.
std::optional<std::string> addition_holding(const SceneParts& parts, const SceneEdits& edits, Part part) {
    const bool is_light = part.kind == PartKind::light;
    if (!(is_light ? parts.is_added_light(part.index) : parts.is_added_object(part.index))) return std::nullopt;
    return addition_of(edits.additions, (is_light ? parts.light_names : parts.object_names)[part.index].name);
}

bool is_lamp(const Editor& editor, Part part) {
    if (part.kind != PartKind::object) return false;
    const MaterialId material = editor.parts().objects[part.index].material;
    return emits(edited(editor.parts().materials[material], editor.material_edit(material)));
}

void aim_light(Editor& editor, uint32_t light, glm::dvec3 target, glm::dvec3 to_light) {
    const LightEdit own = values_of_light(editor.parts(), light);
    LightEdit edit = editor.light_edit(light);
    if (own.position) edit.position = target + to_light * glm::distance(target, edit.position.value_or(*own.position));
    if (own.azimuth) {
        const glm::vec2 angles = angles_of(own.position ? -to_light : to_light);
        edit.azimuth = angles.x;
        edit.elevation = angles.y;
    }
    editor.edit_light(light, edit);
}

}  // namespace

void add_to_scene(Editor& editor, const ViewerState& state, Addable kind) {
    const Layout layout(state);
    if (kind == Addable::soft_box) return add_soft_box(editor, layout, layout.footing.middle, layout.to_lamp());
    const bool is_light = kind == Addable::point_light || kind == Addable::spot_light || kind == Addable::sun;
    is_light ? add_light(editor, layout, kind) : add_shape(editor, layout, kind);
}

void add_model(Editor& editor, const ViewerState& state, const fs::path& file, const Bounds& bounds) {
    const Layout layout(state);
    // Files seldom agree on their units, so one that would dwarf the subject or be lost beside it is scaled to match.
    const double ratio = bounds.radius() > 0 ? layout.radius / bounds.radius() : 1,
                 scale = ratio > 20 || ratio < 0.05 ? ratio : 1;
    const glm::dvec3 own_up = lower_extension(file) == ".stl" ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
    const glm::dmat3 turn = turn_upright(layout.footing.up) * glm::transpose(turn_upright(own_up));
    const double half_height = bounds.empty() ? 0 : scale * glm::dot(bounds.upper - bounds.center(), own_up);
    toml::table entry;
    put(entry, "file", full_path(file).string());
    put(entry, "position",
        layout.beside_subject(0.8 * scale * bounds.radius(), half_height) - turn * (scale * bounds.center()));
    put(entry, "rotation", euler_angles_of(turn), glm::dvec3(0));
    put(entry, "scale", scale, 1);
    add_table(editor, "model", free_name(editor, file.stem().string()), std::move(entry), editor.edits());
}

void duplicate(Editor& editor, const ViewerState& state, Part part) {
    if (part.kind != PartKind::object && part.kind != PartKind::light) return;
    const SceneParts& parts = editor.parts();
    const PartName& original = (part.kind == PartKind::light ? parts.light_names : parts.object_names)[part.index];
    SceneEdits edits = editor.edits();
    const std::optional<std::string> addition = addition_holding(parts, edits, part);
    const std::string name = free_name(editor, addition.value_or(label_of(parts, part)));
    const auto renamed = [&](const PartName& own) {
        return addition ? PartName{name + own.name.substr(std::min(addition->size(), own.name.size())), own.number}
                        : PartName{name};
    };
    const Layout layout(state);
    const double reach = part.kind == PartKind::object
                             ? bounds_after(parts, edits, objects_moving_with(parts, edits, part.index)).radius()
                             : layout.radius / 2;
    copy_edits(edits, parts, part, renamed, 1.5 * reach * layout.right);
    if (addition) {
        edits.additions = with_duplicate(edits.additions, *addition, name);
        return commit(editor, std::move(edits), name);
    }
    toml::table entry{{"of", original.name}};
    put(entry, "number", original.number, 1);
    put(entry, "light", part.kind == PartKind::light, false);
    add_table(editor, "copy", name, std::move(entry), std::move(edits));
}

void remove_part(Editor& editor, Part part) {
    if (part.kind != PartKind::object && part.kind != PartKind::light) return;
    const SceneParts& parts = editor.parts();
    SceneEdits edits = editor.edits();
    const std::optional<std::string> addition = addition_holding(parts, edits, part);
    if (!addition) return editor.toggle_visible(part);

    for (uint32_t i = parts.base_objects; i < parts.objects.size(); ++i) {
        if (!belongs_to(parts.object_names[i].name, *addition)) continue;
        edits.objects.erase(parts.object_names[i]);
        const PartName& material = parts.material_names[parts.objects[i].material];
        if (belongs_to(material.name, *addition)) edits.materials.erase(material);
    }
    for (uint32_t i = 0; i < parts.light_names.size(); ++i) {
        if (parts.is_added_light(i) && belongs_to(parts.light_names[i].name, *addition))
            edits.lights.erase(parts.light_names[i]);
    }
    edits.additions = without_addition(edits.additions, *addition);
    editor.finish_step();
    editor.change(std::move(edits), "the removal of " + *addition);
    editor.finish_step();
    editor.outline.selected.reset();
}

void place_highlight(Editor& editor, const ViewerState& state, const PickedPoint& point) {
    const Camera& camera = state.rig.camera;
    const glm::dvec3 view = camera.projection == Projection::orthographic ? axes_of(camera).forward
                                                                          : glm::normalize(point.position - camera.eye);
    const glm::dvec3 to_light = glm::reflect(view, point.normal);
    const std::optional<Part> selected = editor.outline.selected;
    editor.finish_step();
    if (selected && selected->kind == PartKind::light) {
        aim_light(editor, selected->index, point.position, to_light);
    } else if (selected && is_lamp(editor, *selected) && selected->index != point.object) {
        const SceneParts& parts = editor.parts();
        const glm::dvec3 from = bounds_after(parts, editor.edits(), {selected->index}).center() - point.position;
        if (!(glm::length(from) > 0)) return;
        const glm::dmat3 turn = glm::mat3_cast(glm::dquat(glm::normalize(from), to_light));
        editor.edit_object(selected->index, transformed(parts, selected->index, editor.object_edit(selected->index),
                                                        {.pivot = point.position, .turn = turn}));
    } else {
        add_soft_box(editor, Layout(state), point.position, to_light);
    }
    editor.finish_step();
}

}  // namespace tintype::viewer
