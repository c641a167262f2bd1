#include "scene/light_groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "scene/environments.h"

namespace tintype {
namespace {

constexpr uint32_t most_named = max_light_groups - 1;  // the last is for the rest

std::set<std::string> named_groups(const Scene& scene) {
    std::set<std::string> names;
    if (scene.environment) names.insert(scene.environment->light_group);
    for (const SunLight& sun : scene.suns) names.insert(sun.light_group);
    for (const PointLight& light : scene.point_lights) names.insert(light.light_group);
    for (const Material& material : scene.materials) names.insert(material.light_group);
    names.erase("");
    return names;
}

class Grouper {
public:
    explicit Grouper(const Scene& scene) : is_automatic_(named_groups(scene).empty()) {}

    /// `own` is the light's name.
    uint8_t place(const std::string& group, const std::string& own) {
        const std::string& name = is_automatic_ ? own : group;
        const bool has_room = names.size() - std::ranges::count(names, "other") < most_named;
        return !name.empty() && (has_room || std::ranges::count(names, name) > 0) ? index_of(name) : index_of("other");
    }

    /// For the part that has this index among those of its kind.
    uint8_t place(const auto& part, std::string_view kind, size_t index) {
        return place(part.light_group, part.name.empty() ? fmt::format("{} {}", kind, index + 1) : part.name);
    }

    std::vector<std::string> names;

private:
    uint8_t index_of(const std::string& name) {
        const auto found = std::ranges::find(names, name);
        return static_cast<uint8_t>(found != names.end() ? found - names.begin() : add(names, name));
    }

    bool is_automatic_;
};

}  // namespace

LightGroups light_groups_of(const Scene& scene) {
    Grouper grouper(scene);
    LightGroups groups{.of_materials = std::vector<uint8_t>(scene.materials.size())};
    if (scene.environment && scene.environment->radiance != glm::vec3(0))
        groups.of_environment = grouper.place(scene.environment->light_group, "environment");
    for (const SunLight& sun : scene.suns)
        groups.of_suns.push_back(belongs_to_sky(sun) ? groups.of_environment
                                                     : grouper.place(sun, "sun", groups.of_suns.size()));
    for (const PointLight& light : scene.point_lights)
        groups.of_point_lights.push_back(grouper.place(light, "light", groups.of_point_lights.size()));

    std::vector<bool> is_used(scene.materials.size());
    for (const Object& object : scene.objects) is_used[object.material] = true;
    for (size_t i = 0; i < scene.materials.size(); ++i) {
        if (is_used[i] && !scene.materials[i].emission.is_zero())
            groups.of_materials[i] = grouper.place(scene.materials[i], "material", i);
    }
    if (grouper.names.empty()) grouper.place("", "");
    groups.names = std::move(grouper.names);
    return groups;
}

void check_light_groups(const Scene& scene) {
    const size_t count = named_groups(scene).size();
    if (count <= most_named) return;
    throw Error({"", fmt::format("the scene names {} light groups, and the limit is {}", count, most_named),
                 "put some lights in the same group"});
}

}  // namespace tintype
