#include "scene/edit/apply_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "scene/edit/material_edits.h"
#include "scene/environments.h"
#include "scene/references.h"

namespace tintype {
namespace {

const glm::dmat4 identity(1);

/// Calls `visit` with the name of each part whose edit differs.
template <class Edit, class Visit>
void for_each_difference(const std::map<PartName, Edit>& a, const std::map<PartName, Edit>& b, const Visit& visit) {
    for (const auto& [part, edit] : a) {
        if (edit != edit_of(b, part)) visit(part);
    }
    for (const auto& entry : b) {
        if (!a.contains(entry.first)) visit(entry.first);
    }
}

template <class Edit>
std::vector<uint32_t> differing_parts(const PartNames& names, const std::map<PartName, Edit>& a,
                                      const std::map<PartName, Edit>& b) {
    std::vector<uint32_t> indices;
    for_each_difference(a, b, [&](const PartName& part) {
        if (const std::optional<uint32_t> index = names.find(part)) indices.push_back(*index);
    });
    return indices;
}

glm::dvec3 aimed(glm::dvec3 direction, const LightEdit& edit) {
    if (!edit.azimuth && !edit.elevation) return direction;
    const glm::vec2 own = angles_of(direction);
    return direction_at(edit.azimuth.value_or(own.x), edit.elevation.value_or(own.y));
}

/// Of unit vectors.
glm::dmat3 shortest_turn(glm::dvec3 from, glm::dvec3 to) {
    glm::dvec3 axis = glm::cross(from, to);
    const double angle = std::atan2(glm::length(axis), glm::dot(from, to));
    if (glm::length(axis) < 1e-9) axis = glm::cross(from, glm::dvec3(identity[std::abs(from.z) < 0.9 ? 2 : 0]));
    return glm::rotate(identity, angle, axis);
}

float softness_of(const SpotCone& cone) { return cone.outer_angle > 0 ? 1 - cone.inner_angle / cone.outer_angle : 0; }

glm::vec3 shining(glm::vec3 light, const LightEdit& edit) {
    return edit.visible ? rejoin_brightness(light, edit.color, edit.strength) : glm::vec3(0);
}

glm::dmat4 matrix_of(const Spin& spin) {
    return glm::translate(glm::rotate(glm::translate(identity, spin.pivot), glm::radians(spin.angle), spin.axis),
                          -spin.pivot);
}

void spin_lights(Scene& scene, const SceneParts& parts, const Spin& spin) {
    const glm::dmat4 turn = matrix_of(spin);
    for (PointLight& light : scene.point_lights) {
        if (!parts.subject_bounds.holds(light.position)) continue;
        light.position = turn * glm::dvec4(light.position, 1);
        if (light.cone) light.cone->turn(glm::dmat3(turn));
    }
}

void set_lights(Scene& scene, const SceneParts& parts, const std::map<PartName, LightEdit>& edits) {
    uint32_t index = 0;
    const auto edit_all = [&](auto lights) {
        for (auto& light : lights) light = edited(light, edit_of(edits, parts.light_names[index++]));
        return lights;
    };
    scene.point_lights = edit_all(parts.point_lights);
    scene.suns = edit_all(parts.suns);
}

/// All of the scene's environment but its image.
LoadedEnvironment surroundings_of(const Scene& scene) {
    LoadedEnvironment own;
    if (const std::optional<Environment>& environment = scene.environment) {
        own.environment = {.radiance = environment->radiance,
                           .to_world = environment->to_world,
                           .strength = environment->strength,
                           .light_group = environment->light_group};
    }
    const auto sun = std::ranges::find_if(scene.suns, belongs_to_sky);
    if (sun != scene.suns.end()) own.sun = *sun;
    return own;
}

/// The record keeps the scene's own image for as long as another is in its place.
void replace_environment(Scene& scene, EditRecord& record, const LoadedEnvironment* replacement) {
    if (!record.edits.environment.replacement) {
        auto own = std::make_shared<LoadedEnvironment>(*record.own);
        if (own->environment) own->environment->image = std::move(scene.environment->image);
        record.own = std::move(own);
    }
    scene.environment = (replacement != nullptr ? *replacement : *record.own).environment;
}

/// It lies on the surface as the material's first image does, if that has one.
TextureId place_texture(Scene& scene, Material beside, const LoadedTexture& loaded, MaterialParameter::Map map) {
    using enum MaterialParameter::Map;
    std::optional<UvMapping> mapping;
    for_each_texture(beside, [&](TextureId id) {
        const auto* image = id != none ? std::get_if<ImageTexture>(&scene.textures[id]) : nullptr;
        if (image != nullptr && !mapping) mapping = image->mapping;
    });
    return add(scene.textures, ImageTexture{.image = add(scene.images, loaded.image),
                                            .mapping = mapping.value_or(UvMapping{}),
                                            .channel = map == scalar ? Channel::luminance : Channel::rgb,
                                            .srgb = map == color});
}

void set_material(Scene& scene, EditRecord& record, uint32_t index, const MaterialEdit& edit) {
    const Material& own = record.parts->materials[index];
    const auto place = [&](const std::shared_ptr<const LoadedTexture>& loaded, const MaterialParameter& parameter) {
        const auto [entry, is_new] = record.textures.try_emplace({loaded, parameter.map_key});
        if (is_new) entry->second = place_texture(scene, own, *loaded, parameter.map);
        return entry->second;
    };
    scene.materials[index] = edited(own, edit, place);
}

void go_back_to(Scene& scene, const SceneParts& parts) {
    scene.objects = parts.objects;
    scene.materials = parts.materials;
    scene.point_lights = parts.point_lights;
    std::erase_if(scene.suns, std::not_fn(belongs_to_sky));
    scene.suns.insert(scene.suns.begin(), parts.suns.begin(), parts.suns.end());
    scene.meshes.resize(parts.mesh_bounds.size());
    scene.images.resize(parts.images);
    scene.textures.resize(parts.textures);
    scene.media.resize(parts.media);
}

/// Adds the sky's sun, which turns and brightens with it.
void orient_environment(Scene& scene, const LoadedEnvironment& unedited, const EnvironmentEdit& edit) {
    if (!unedited.environment) return;
    const glm::dmat3 own = unedited.environment->to_world;
    const std::optional<glm::dvec3>& up_axis = scene.origin.up_axis;
    const glm::dmat3 upright = edit.replacement && up_axis ? turn_upright(*up_axis) : own;
    const glm::dmat3 tip = edit.up ? shortest_turn(upright[1], glm::normalize(*edit.up)) : glm::dmat3(1);
    const glm::dmat3 to_world =
        tip * upright * glm::dmat3(glm::rotate(identity, glm::radians(edit.rotation), {0, 1, 0}));
    scene.environment->to_world = to_world;
    scene.environment->strength = unedited.environment->strength * edit.strength;
    if (!unedited.sun) return;
    SunLight& sun = scene.suns.emplace_back(*unedited.sun);
    if (to_world != own) sun.to_sun = to_world * (glm::transpose(own) * sun.to_sun);
    sun.irradiance *= edit.strength;
}

/// Takes back any edit of the environment, and returns all the edits that there were.
SceneEdits unedit_environment(Scene& scene) {
    if (!scene.edited) return {};
    SceneEdits all = scene.edited->edits, others = all;
    others.environment = {};
    apply_edits(scene, others);
    return all;
}

/// Stands a supplied environment on the up axis, and makes it the one that edits start from.
void settle_environment(Scene& scene) {
    if (scene.environment && scene.environment_is_supplied && scene.origin.up_axis) {
        const glm::dmat3 upright = turn_upright(*scene.origin.up_axis);
        for (SunLight& sun : scene.suns) {
            if (belongs_to_sky(sun)) sun.to_sun = upright * (glm::transpose(scene.environment->to_world) * sun.to_sun);
        }
        scene.environment->to_world = upright;
    }
    if (!scene.edited) return;
    EditRecord record = *scene.edited;
    record.own = std::make_shared<LoadedEnvironment>(surroundings_of(scene));
    record.sources = scene.sources;
    record.sources.resize(record.sources.size() - files_of(record.edits).size());
    scene.edited = std::make_shared<EditRecord>(std::move(record));
}

}  // namespace

PointLight edited(PointLight light, const LightEdit& edit) {
    light.intensity = shining(light.intensity, edit);
    light.position = edit.position.value_or(light.position);
    if (!light.cone) return light;
    SpotCone& cone = *light.cone;
    const glm::dvec3 direction = aimed(cone.direction, edit);
    if (cone.warp) cone.turn(shortest_turn(glm::normalize(cone.direction), glm::normalize(direction)));
    cone.direction = direction;
    if (edit.angle || edit.softness) {
        const float softness = edit.softness.value_or(softness_of(cone));
        if (edit.angle) cone.outer_angle = glm::radians(*edit.angle / 2);
        cone.inner_angle = cone.outer_angle * (1 - softness);
    }
    return light;
}

SunLight edited(SunLight sun, const LightEdit& edit) {
    sun.irradiance = shining(sun.irradiance, edit);
    sun.to_sun = aimed(sun.to_sun, edit);
    if (edit.size) sun.angular_radius = glm::radians(*edit.size / 2);
    return sun;
}

std::vector<fs::path> files_of(const SceneEdits& edits) {
    std::vector<fs::path> files;
    for (const auto& [part, edit] : edits.materials) {
        for (const auto& [key, texture] : edit.textures) {
            if (texture) files.push_back(texture->file);
        }
    }
    const LoadedEnvironment* replacement = edits.environment.replacement.get();
    if (replacement != nullptr && !replacement->file.empty()) files.push_back(replacement->file);
    return files;
}

SceneEdits carry_over(const SceneEdits& before, const SceneEdits& after, SceneEdits onto) {
    const auto carry = [&](auto list) {
        for_each_difference(before.*list, after.*list,
                            [&](const PartName& part) { set_edit(onto.*list, part, edit_of(after.*list, part)); });
    };
    carry(&SceneEdits::objects);
    carry(&SceneEdits::materials);
    carry(&SceneEdits::lights);
    if (before.environment != after.environment) onto.environment = after.environment;
    if (before.spin != after.spin) onto.spin = after.spin;
    if (before.additions != after.additions) onto.additions = after.additions;
    return onto;
}

const EditRecord& begin_editing(Scene& scene) {
    if (!scene.edited) {
        scene.edited =
            std::make_shared<EditRecord>(EditRecord{.parts = std::make_shared<SceneParts>(parts_of(scene)),
                                                    .own = std::make_shared<LoadedEnvironment>(surroundings_of(scene)),
                                                    .sources = scene.sources});
    }
    return *scene.edited;
}

void apply_edits(Scene& scene, const SceneEdits& edits) {
    EditRecord record = begin_editing(scene);
    const SceneParts& parts = *record.parts;
    const SceneChanges changes = changes_between(parts, record.edits, edits);
    for (const uint32_t i : changes.objects) {
        const ObjectEdit edit = edit_of(edits.objects, parts.object_names[i]);
        scene.objects[i].to_world = placement_after(parts, i, edit);
        if (edits.spin.angle != 0 && std::ranges::binary_search(parts.subject, i))
            scene.objects[i].to_world = matrix_of(edits.spin) * scene.objects[i].to_world;
        scene.objects[i].visible = parts.objects[i].visible && edit.visible;
    }
    for (const uint32_t i : changes.materials)
        set_material(scene, record, i, edit_of(edits.materials, parts.material_names[i]));
    if (const std::vector<fs::path> files = files_of(edits); files != files_of(record.edits)) {
        scene.sources = record.sources;
        scene.sources.insert(scene.sources.end(), files.begin(), files.end());
    }
    const LoadedEnvironment* replacement = edits.environment.replacement.get();
    if (changes.environment) replace_environment(scene, record, replacement);
    if (changes.lights) {
        set_lights(scene, parts, edits.lights);
        if (edits.spin.angle != 0) spin_lights(scene, parts, edits.spin);
        orient_environment(scene, replacement != nullptr ? *replacement : *record.own, edits.environment);
    }
    record.edits = edits;
    scene.edited = std::make_shared<EditRecord>(std::move(record));
}

void change_parts(Scene& scene, bool from_base, const std::function<void()>& change) {
    const SceneEdits edits = begin_editing(scene).edits;
    apply_edits(scene, {});
    EditRecord record = *scene.edited;
    if (!record.parts_of_base) record.parts_of_base = record.parts;
    go_back_to(scene, from_base ? *record.parts_of_base : *record.parts);
    if (from_base)
        std::erase_if(scene.sources,
                      [&](const fs::path& file) { return std::ranges::count(record.added_sources, file) > 0; });
    if (from_base) record.added_sources.clear();

    const size_t known = scene.sources.size();
    change();
    record.added_sources.insert(record.added_sources.end(), scene.sources.begin() + static_cast<ptrdiff_t>(known),
                                scene.sources.end());
    SceneParts parts = parts_of(scene);
    const SceneParts& base = *record.parts_of_base;
    parts.cameras = base.cameras;  // a file of edits has put its own before them
    parts.base_objects = base.objects.size();
    parts.base_point_lights = base.point_lights.size();
    parts.base_suns = base.suns.size();
    record.parts = std::make_shared<SceneParts>(std::move(parts));
    record.sources = scene.sources;
    record.textures.clear();
    scene.edited = std::make_shared<EditRecord>(std::move(record));
    apply_edits(scene, edits);
}

void set_surroundings(Scene& scene, LoadedEnvironment surroundings) {
    unedit_environment(scene);
    remove_environment(scene);
    scene.environment = std::move(surroundings.environment);
    scene.environment_is_supplied = true;
    if (surroundings.sun) scene.suns.push_back(*surroundings.sun);
    const auto of_edits = static_cast<ptrdiff_t>(scene.edited ? files_of(scene.edited->edits).size() : 0);
    if (!surroundings.file.empty()) scene.sources.insert(scene.sources.end() - of_edits, surroundings.file);
    scene.origin.environment = surroundings.choice;
    settle_environment(scene);
}

void set_up_axis(Scene& scene, glm::dvec3 up) {
    const SceneEdits edits = unedit_environment(scene);
    scene.origin.up_axis = up;
    settle_environment(scene);
    if (scene.edited) apply_edits(scene, edits);
}

SceneChanges changes_between(const SceneParts& parts, const SceneEdits& before, const SceneEdits& after) {
    std::vector<uint32_t> objects = differing_parts(parts.object_names, before.objects, after.objects);
    const bool has_spun = before.spin != after.spin;
    if (has_spun) {
        std::erase_if(objects, [&](uint32_t i) { return std::ranges::binary_search(parts.subject, i); });
        objects.insert(objects.end(), parts.subject.begin(), parts.subject.end());
    }
    return {.objects = std::move(objects),
            .materials = differing_parts(parts.material_names, before.materials, after.materials),
            .lights = before.lights != after.lights || before.environment != after.environment || has_spun,
            .environment = before.environment.replacement != after.environment.replacement};
}

glm::dmat4 placement_after(const SceneParts& parts, uint32_t object, const ObjectEdit& edit) {
    glm::dmat4 to_world = parts.objects[object].to_world;
    const glm::dvec3 own_middle = parts.local_bounds(parts.objects[object]).center();
    const glm::dvec3 middle = to_world * glm::dvec4(own_middle, 1);
    if (edit.scale != glm::dvec3(1)) {
        to_world = glm::translate(glm::scale(glm::translate(to_world, own_middle), edit.scale), -own_middle);
    }
    if (edit.rotation != glm::dvec3(0)) {
        glm::dmat4 turn = glm::translate(identity, middle);
        for (const int axis : {2, 1, 0}) {
            turn = glm::rotate(turn, glm::radians(edit.rotation[axis]), glm::dvec3(identity[axis]));
        }
        to_world = glm::translate(turn, -middle) * to_world;
    }
    to_world[3] += glm::dvec4(edit.move, 0);
    return to_world;
}

LightEdit values_of_light(const SceneParts& parts, uint32_t light) {
    LightEdit values;
    const auto describe = [&](glm::vec3 shine, const glm::dvec3* direction) {
        const Brightness brightness = split_brightness(shine);
        values.color = brightness.color;
        values.strength = brightness.strength;
        if (direction == nullptr) return;
        values.azimuth = angles_of(*direction).x;
        values.elevation = angles_of(*direction).y;
    };
    if (light >= parts.point_lights.size()) {
        const SunLight& sun = parts.suns[light - parts.point_lights.size()];
        describe(sun.irradiance, &sun.to_sun);
        values.size = glm::degrees(2 * sun.angular_radius);
        return values;
    }
    const PointLight& point = parts.point_lights[light];
    describe(point.intensity, point.cone ? &point.cone->direction : nullptr);
    values.position = point.position;
    if (point.cone) {
        values.angle = glm::degrees(2 * point.cone->outer_angle);
        values.softness = softness_of(*point.cone);
    }
    return values;
}

}  // namespace tintype
