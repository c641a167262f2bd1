#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/pbrt/entity.h"

// What a file's directives say once the graphics state has been applied to them. Names stay names, because pbrt lets a
// material, texture, medium or object be used before it is defined.

namespace tintype::pbrt {

/// A name, and the place that uses it.
struct Reference {
    std::string name;
    Location where;
};

using EntityPointer = std::shared_ptr<const Entity>;

/// What the graphics state gives a shape.
struct Appearance {
    EntityPointer material;  // null if it is named
    Reference material_name;
    EntityPointer area_light;   // may be null
    Reference inside, outside;  // media; an empty name is a vacuum
    bool reversed = false;
};

struct Shape {
    Entity entity;
    Appearance appearance;
};

struct Instance {
    Reference object;
    glm::dmat4 transform{1};
};

struct Description {
    Entity camera{"Camera", "perspective"};  // its transform takes the world to the camera
    Entity film{"Film", "rgb"};
    Entity filter{"PixelFilter", "gaussian"};
    Entity integrator{"Integrator", "volpath"};
    std::optional<Entity> sampler;
    Reference camera_medium;

    std::map<std::string, Entity> float_textures, spectrum_textures, materials, media;
    std::vector<Entity> lights;
    std::vector<Shape> shapes;
    std::map<std::string, std::vector<Shape>> objects;
    std::vector<Instance> instances;
};

}  // namespace tintype::pbrt
