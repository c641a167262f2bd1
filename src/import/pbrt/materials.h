#pragma once

#include <map>
#include <set>

#include "import/pbrt/colors.h"
#include "import/pbrt/lobes.h"
#include "import/pbrt/textures.h"

namespace tintype::pbrt {

/// What a shape adds to its material.
struct Finish {
    Input opacity = 1;
    Input emission;
    bool emits_both_sides = false;
    Input displacement;
};

/// Adds each material to the scene when it is first used.
class Materials {
public:
    Materials(const Description& description, const Context& context, Textures& textures)
        : description_(description), context_(context), textures_(textures) {}

    MaterialId find(const Appearance& appearance, const Finish& finish);

private:
    MaterialId find_named(const Reference& reference);
    MaterialId find_plain(const Entity& entity, const std::string& name);
    Material make(const Entity& entity);
    MaterialChoice read_choice(const Entity& entity);
    Relief read_relief(const Entity& entity);

    std::vector<Lobe> read_lobes(const Entity& entity);
    std::vector<Lobe> read_stand_in(const Entity& entity);
    Input subsurface_color(const Entity& entity);
    Input hair_color(const Entity& entity);

    // `prefix` begins the names of the parameters: "interface." or "conductor." in a coated conductor.
    RefractiveIndex read_index(const Entity& entity, const std::string& prefix = "");
    Roughness read_roughness(const Entity& entity, const std::string& prefix = "");
    Metal read_metal(const Entity& entity, const std::string& prefix = "");
    Coat read_coat(const Entity& entity, const std::string& prefix = "");

    const Description& description_;
    const Context& context_;
    Textures& textures_;
    std::map<const Entity*, MaterialId> made_;
    std::set<const Entity*> being_made_;
    std::map<std::vector<double>, MaterialId> finished_;  // by the plain material and the numbers of its Finish
};

}  // namespace tintype::pbrt
