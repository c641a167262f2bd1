#include "scene/edit/scene_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/unicode.h"
#include "scene/environments.h"

namespace tintype {
namespace {

template <class... Lists>
PartNames names_of(const Lists&... lists) {
    std::vector<std::string_view> names;
    const auto append = [&](const auto& list) {
        for (const auto& item : list) names.emplace_back(item.name);
    };
    (append(lists), ...);
    return PartNames(names);
}

/// A lamp belongs to the subject if it lies within the rest, as a screen or a bulb does. Any other lights it.
void find_subject(SceneParts& parts, const Scene& scene) {
    const auto is_lamp = [&](uint32_t i) { return emits(scene.materials[scene.objects[i].material]); };
    parts.subject = subject_objects(scene, parts.mesh_bounds);
    std::erase_if(parts.subject, [&](uint32_t i) { return scene.objects[i].mesh == unit_sphere && is_lamp(i); });
    for (const uint32_t i : parts.subject) include_object(parts.subject_bounds, scene.objects[i], parts.mesh_bounds);

    const double margin = 0.05 * parts.subject_bounds.radius();
    const Bounds within{parts.subject_bounds.lower - margin, parts.subject_bounds.upper + margin};
    std::vector<uint32_t> lamps, all;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (!scene.objects[i].visible || !is_lamp(i)) continue;
        Bounds lamp;
        include_object(lamp, scene.objects[i], parts.mesh_bounds);
        if (within.holds(lamp.lower) && within.holds(lamp.upper)) lamps.push_back(i);
    }
    std::ranges::set_union(parts.subject, lamps, std::back_inserter(all));
    parts.subject = std::move(all);
}

}  // namespace

PartNames::PartNames(const std::vector<std::string_view>& names) : sorted_(names.size()) {
    parts_.reserve(names.size());
    for (const std::string_view name : names) parts_.push_back({valid_utf8(name)});
    std::iota(sorted_.begin(), sorted_.end(), 0);
    std::ranges::sort(sorted_, {}, [&](uint32_t i) { return std::pair(std::string_view(parts_[i].name), i); });
    for (size_t i = 1; i < sorted_.size(); ++i) {
        const PartName& previous = parts_[sorted_[i - 1]];
        if (PartName& part = parts_[sorted_[i]]; part.name == previous.name) part.number = previous.number + 1;
    }
}

std::optional<uint32_t> PartNames::find(const PartName& part) const {
    const auto found =
        std::ranges::lower_bound(sorted_, part, {}, [&](uint32_t i) -> const PartName& { return parts_[i]; });
    return found != sorted_.end() && parts_[*found] == part ? std::optional(*found) : std::nullopt;
}

std::string PartNames::label(uint32_t index, std::string_view kind) const {
    const PartName& part = parts_[index];
    if (part.name.empty()) return fmt::format("{} {}", kind, part.number);
    return part.number == 1 ? part.name : fmt::format("{} ({})", part.name, part.number);
}

Bounds SceneParts::local_bounds(const Object& object) const {
    return object.mesh == unit_sphere ? Bounds{glm::dvec3(-1), glm::dvec3(1)} : mesh_bounds[object.mesh];
}

SceneParts parts_of(const Scene& scene) {
    SceneParts parts{.objects = scene.objects,
                     .materials = scene.materials,
                     .point_lights = scene.point_lights,
                     .suns = scene.suns,
                     .cameras = scene.cameras,
                     .object_names = names_of(scene.objects),
                     .material_names = names_of(scene.materials),
                     .mesh_bounds = bounds_of_meshes(scene),
                     .images = scene.images.size(),
                     .textures = scene.textures.size(),
                     .media = scene.media.size()};
    std::erase_if(parts.suns, belongs_to_sky);
    parts.light_names = names_of(parts.point_lights, parts.suns);
    for (const Mesh& mesh : scene.meshes) parts.mesh_triangles.push_back(mesh.triangles.size());
    find_subject(parts, scene);
    return parts;
}

}  // namespace tintype
