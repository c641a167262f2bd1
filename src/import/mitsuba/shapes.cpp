#include "import/mitsuba/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "import/mitsuba/curves.h"
#include "import/mitsuba/values.h"
#include "import/names.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::mitsuba {
namespace {

constexpr uint64_t max_objects = 10'000'000;

Error too_many_objects(const Plugin& shape) {
    return Error({shape.where, fmt::format("instances expand to more than {} objects", max_objects), ""});
}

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
        if (total > max_objects) throw too_many_objects(*shape);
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
    for (auto [object, appearance] : parts_of(shape)) {
        object.name = prefix + object.name;
        object.to_world = placement * object.to_world;
        check_transform(object.to_world, shape.where);

        // Our bitangent runs against cross(normal, tangent) on a sphere. Mirroring or flipping the normal reverses
        // that.
        appearance.left_handed = ((object.mesh == unit_sphere) != mirrors(object.to_world)) != object.inside_out;
        object.material = materials_.read(appearance);
        if (scene_.objects.size() == max_objects) throw too_many_objects(shape);
        scene_.objects.push_back(std::move(object));
    }
}

const std::vector<ShapeReader::Part>& ShapeReader::parts_of(const Plugin& shape) {
    const auto [entry, is_new] = parts_.try_emplace(&shape);
    if (is_new) entry->second = convert(shape);
    return entry->second;
}

std::vector<ShapeReader::Part> ShapeReader::convert(const Plugin& shape) {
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
    } else if (type == "linearcurve" || type == "bsplinecurve") {
        warnings_.note(Correction::points_and_lines);
        warnings_.add({shape.where, "curves are drawn as tubes of triangles"});
        object.mesh = add(scene_.meshes, read_curves(locate(shape), type == "bsplinecurve", object.to_world, budget_));
        object.to_world = glm::dmat4(1);
    } else if (type != "rectangle" && type != "cube" && type != "disk") {
        shape.replace("it is left out", warnings_);
        return {};
    }

    shape.ignore({"silhouette_sampling_weight"});
    std::vector<Piece> pieces;
    if (type == "obj" && shape.before_version_2) pieces = pieces_by_material(shape, recipe);
    if (pieces.empty()) pieces = {{recipe, shape.child("bsdf")}};
    object.media = media_.read_boundary(shape);

    std::vector<Part> parts;
    for (Piece& piece : pieces) {
        Part& part = parts.emplace_back(Part{object, {.bsdf = piece.bsdf, .emitter = shape.child("emitter")}});
        piece.recipe.tangents = materials_.has_normal_map(piece.bsdf);
        if (object.mesh == none)
            part.object.mesh = type == "sphere" ? unit_sphere : meshes_.request(piece.recipe, shape.where);
        if (!piece.name.empty()) part.object.name += "/" + piece.name;
    }
    return parts;
}

/// Before Mitsuba 2, each material of an OBJ took the BSDF of its name, else one that names no material, else what the
/// MTL says. Empty if that comes to the same for all.
std::vector<ShapeReader::Piece> ShapeReader::pieces_by_material(const Plugin& shape, const MeshRecipe& whole) {
    const bool reads_library = shape.boolean("load_materials", true);
    std::map<std::string, const Plugin*> by_name;
    for (const Property& property : shape.properties) {
        if (property.plugin() != nullptr && property.plugin()->kind == "bsdf")
            by_name[property.name] = property.plugin();
    }
    const bool has_plain_bsdf = by_name.contains("") || by_name.contains("bsdf");
    if (by_name.size() == 1 ? has_plain_bsdf : by_name.empty() && !reads_library) return {};

    const std::vector<ObjPart>& parts = meshes_.parts_of(whole.file, reads_library && !has_plain_bsdf);
    std::map<std::string, const Plugin*> unmatched = by_name;
    for (const ObjPart& part : parts) {
        if (!part.material_name.empty()) unmatched.erase(snake_case(part.material_name));
    }
    const Plugin* const for_the_rest = unmatched.empty() ? nullptr : unmatched.begin()->second;

    std::vector<Piece> pieces;
    for (const ObjPart& part : parts) {
        Piece piece{whole, for_the_rest, parts.size() > 1 ? part.material_name : ""};
        piece.recipe.type = "obj part";
        piece.recipe.index = static_cast<uint32_t>(pieces.size());
        if (const auto named = by_name.find(snake_case(part.material_name)); named != by_name.end()) {
            piece.bsdf = named->second;
        } else if (for_the_rest == nullptr && part.material) {
            piece.bsdf = mtl_bsdfs_.convert(*part.material, shape);
        }
        pieces.push_back(std::move(piece));
    }
    const std::vector<const Plugin*> bsdfs = shape.children("bsdf");
    const Plugin* const only = bsdfs.size() == 1 ? bsdfs.front() : nullptr;
    if (std::ranges::count(pieces, only, &Piece::bsdf) == std::ssize(pieces)) return {};
    warnings_.note(Correction::mitsuba_obj_materials);
    return pieces;
}

fs::path ShapeReader::locate(const Plugin& shape) {
    const std::string name = shape.filename();
    const auto file = locate_along(*shape.folders, name, shape.where, scene_, warnings_);
    if (!file) shape.fail(fmt::format("there is no mesh \"{}\"", name), "put it beside the scene or correct the name");
    return *file;
}

MeshRecipe ShapeReader::recipe_for_file(const Plugin& shape, const glm::dmat4& to_world) {
    MeshRecipe recipe{.type = shape.type,
                      .file = locate(shape),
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
