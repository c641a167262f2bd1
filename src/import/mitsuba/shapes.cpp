#include "import/mitsuba/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "import/mitsuba/values.h"
#include "import/names.h"
#include "scene/mesh_ops.h"

namespace tintype::mitsuba {
namespace {

constexpr uint64_t max_objects = 10'000'000;

bool mirrors(const glm::dmat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

glm::dmat4 place_sphere(const Plugin& sphere, Warnings& warnings) {
    const glm::dmat4 centred = glm::translate(sphere.to_world(), sphere.vector("center").value_or(glm::dvec3(0)));
    const glm::dmat4 to_world = glm::scale(centred, glm::dvec3(sphere.number("radius", positive).value_or(1)));
    if (keeps_angles(to_world)) return to_world;

    warnings.add({sphere.where, "a sphere cannot be stretched; as in Mitsuba, its scale along x sets its radius"});
    const double radius = glm::length(to_world[0]);
    glm::dmat4 round = glm::dmat4(radius * orthonormal(glm::dmat3(to_world)));
    round[3] = to_world[3];
    return round;
}

glm::dmat4 place_cylinder(const Plugin& cylinder) {
    const glm::dvec3 start = cylinder.vector("p0").value_or(glm::dvec3(0));
    const glm::dvec3 axis = cylinder.vector("p1").value_or(glm::dvec3(0, 0, 1)) - start;
    if (axis == glm::dvec3(0)) cylinder.fail("the cylinder's ends are the same point", "move \"p0\" or \"p1\"");
    const double radius = cylinder.number("radius", positive).value_or(1);
    const glm::dmat4 turned =
        glm::translate(cylinder.to_world(), start) * glm::dmat4(axes_around(glm::normalize(axis)));
    return glm::scale(turned, {radius, radius, glm::length(axis)});
}

bool is_collection(const Plugin& shape) {
    return shape.type == "shapegroup" || shape.type == "instance" || shape.type == "merge";
}

std::string name_of(const Plugin& shape, Warnings& warnings) {
    return cut_name(shape.id, [&] { return shape.where; }, warnings);
}

}  // namespace

void ShapeReader::read(const Plugin& root) {
    std::vector<const Plugin*> shapes = root.children("shape");
    std::erase_if(shapes, [](const Plugin* shape) { return shape->type == "shapegroup"; });  // drawn by instances alone

    uint64_t total = 0;
    for (const Plugin* shape : shapes) {
        total += count_objects(*shape);
        if (total > max_objects) shape->fail(fmt::format("instances expand to more than {} objects", max_objects));
    }
    for (const Plugin* shape : shapes) add_shape(*shape, glm::dmat4(1), "");
}

/// Stops just above the limit. An empty collection counts as one, since it still takes time to visit.
uint64_t ShapeReader::count_objects(const Plugin& shape) {
    if (!is_collection(shape)) return 1;
    if (const auto known = counts_.find(&shape); known != counts_.end()) return known->second;
    uint64_t count = 0;
    for (const Plugin* member : shape.children("shape")) count += count_objects(*member);
    return counts_[&shape] = std::clamp<uint64_t>(count, 1, max_objects + 1);
}

void ShapeReader::add_shape(const Plugin& shape, const glm::dmat4& placement, const std::string& prefix) {
    if (is_collection(shape)) {
        const bool is_instance = shape.type == "instance";
        if (is_instance && shape.child("shape") == nullptr)
            shape.fail("the instance refers to no shapegroup", "add a <ref>");
        const std::string inner_prefix = is_instance && !shape.id.empty() ? name_of(shape, warnings_) + "/" : prefix;
        const glm::dmat4 inner_placement = is_instance ? placement * shape.to_world() : placement;
        for (const Plugin* member : shape.children("shape")) add_shape(*member, inner_placement, inner_prefix);
        return;
    }
    const std::optional<Part>& part = part_of(shape);
    if (!part) return;

    Object object = part->object;
    object.name = prefix + object.name;
    object.to_world = placement * object.to_world;
    check_transform(object.to_world, shape.where);

    // Our bitangent runs against cross(normal, tangent) on a sphere. Mirroring or flipping the normal reverses that.
    Appearance appearance = part->appearance;
    appearance.left_handed = ((object.mesh == unit_sphere) != mirrors(object.to_world)) != object.inside_out;
    object.material = materials_.read(appearance);
    scene_.objects.push_back(std::move(object));
}

const std::optional<ShapeReader::Part>& ShapeReader::part_of(const Plugin& shape) {
    const auto [entry, is_new] = parts_.try_emplace(&shape);
    if (is_new) entry->second = convert(shape);
    return entry->second;
}

std::optional<ShapeReader::Part> ShapeReader::convert(const Plugin& shape) {
    const std::string& type = shape.type;
    Object object{.name = shape.id.empty() ? type : name_of(shape, warnings_),
                  .to_world = shape.to_world(),
                  .inside_out = shape.boolean("flip_normals", false)};
    MeshRecipe recipe{.type = type};
    if (type == "obj" || type == "ply" || type == "serialized") {
        recipe = recipe_for_file(shape, object.to_world);
        object.to_world *= glm::dmat4(glm::inverse(recipe.distortion));
        if (shape.id.empty()) object.name = recipe.file.stem().string();
    } else if (type == "sphere") {
        object.to_world = place_sphere(shape, warnings_);
        object.inside_out = object.inside_out != mirrors(object.to_world);  // Mitsuba's sphere alone does this
    } else if (type == "cylinder") {
        object.to_world = place_cylinder(shape);
    } else if (type != "rectangle" && type != "cube" && type != "disk") {
        shape.replace("it is left out", warnings_);
        return std::nullopt;
    }

    shape.ignore({"silhouette_sampling_weight"});
    const Appearance appearance{.bsdf = shape.child("bsdf"), .emitter = shape.child("emitter")};
    recipe.tangents = materials_.has_normal_map(appearance.bsdf);
    object.mesh = type == "sphere" ? unit_sphere : meshes_.request(recipe, shape.where);
    object.media = media_.read_boundary(shape);
    return Part{std::move(object), appearance};
}

MeshRecipe ShapeReader::recipe_for_file(const Plugin& shape, const glm::dmat4& to_world) {
    const std::string name = shape.filename();
    const auto file = locate_along(*shape.folders, name, shape.where, scene_, warnings_);
    if (!file) shape.fail(fmt::format("there is no mesh \"{}\"", name), "put it beside the scene or correct the name");

    MeshRecipe recipe{.type = shape.type,
                      .file = *file,
                      .face_normals = shape.boolean("face_normals", false),
                      .flip_v = shape.boolean("flip_tex_coords", shape.type == "obj")};
    if (shape.type == "serialized") recipe.index = shape.integer("shape_index", {0, 1e9}).value_or(0);
    if (!recipe.face_normals && !keeps_angles(to_world)) {
        recipe.distortion = unscaled(to_world);
    } else if (mirrors(to_world)) {
        recipe.distortion = glm::dmat3(-1);
    }
    return recipe;
}

}  // namespace tintype::mitsuba
