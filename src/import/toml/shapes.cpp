#include "import/toml/shapes.h"

#include <fmt/core.h>

#include <glm/ext/matrix_transform.hpp>

#include "scene/geometry/shapes.h"

namespace tintype::native {
namespace {

constexpr glm::dmat4 identity(1);

/// Stands a round shape on the y axis, with the middle of its texture towards +z.
glm::dmat4 upright() { return glm::dmat3({0, 0, -1}, {-1, 0, 0}, {0, 1, 0}); }

/// Turns a flat shape from +z to face along its `normal` or at its `target`, keeping its width level.
glm::dmat4 read_facing(Table& table, glm::dvec3 position) {
    table.exclude("normal", "target");
    const Value* target = table.find("target");
    if (target != nullptr) {
        table.exclude("target", "rotation");
        table.exclude("target", "matrix");
    }
    const glm::dvec3 normal = target != nullptr ? target->vector() - position : table.vector("normal", {0, 1, 0});
    if (glm::length(normal) < positive.least) {
        throw table.value().error("the shape faces in no direction",
                                  "give a normal, or a target away from its position");
    }
    const CameraAxes axes = axes_of({.eye = normal, .target = glm::dvec3(0)});
    return glm::dmat3(axes.right, axes.up, -axes.forward);
}

/// From the unit shape to one of the size that the table gives, about the origin.
glm::dmat4 read_form(Shape shape, Table& table, glm::dvec3 position) {
    if (shape == Shape::quad || shape == Shape::box) {
        const Value* size = table.find("size");
        if (shape == Shape::box) {
            return glm::scale(identity, (size != nullptr ? size->vector_or_number(positive) : glm::dvec3(1)) / 2.0);
        }
        const glm::dvec2 half = (size != nullptr ? size->pair_or_number(positive) : glm::dvec2(1)) / 2.0;
        return glm::scale(read_facing(table, position), {half, std::sqrt(half.x * half.y)});
    }
    const double radius = table.number("radius", 1, positive);
    if (shape == Shape::sphere) return glm::scale(upright(), glm::dvec3(radius));
    if (shape == Shape::disk) return glm::scale(read_facing(table, position), glm::dvec3(radius));
    return glm::translate(glm::scale(upright(), {radius, radius, table.number("height", 1, positive)}), {0, 0, -0.5});
}

/// With v running down, so that images are upright.
Mesh make_mesh(Shape shape) {
    Mesh mesh = shape == Shape::quad   ? make_quad()
                : shape == Shape::box  ? make_box()
                : shape == Shape::disk ? make_cap()
                                       : make_capped_cylinder();
    for (glm::vec2& uv : mesh.uvs[0]) uv.y = 1 - uv.y;
    return mesh;
}

glm::dmat4 read_matrix(const Value& value) {
    const glm::dmat4 matrix = value.matrix();
    check_transform(matrix, value.where);
    return matrix;
}

}  // namespace

glm::dmat4 read_placement(Table& table) {
    for (const std::string_view key : {"position", "rotation", "scale"}) table.exclude(key, "matrix");
    if (const Value* matrix = table.find("matrix")) return read_matrix(*matrix);

    glm::dmat4 placement = glm::translate(identity, table.vector("position", glm::dvec3(0)));
    const glm::dvec3 degrees = table.vector("rotation", glm::dvec3(0));
    for (const int axis : {2, 1, 0}) {
        placement = glm::rotate(placement, glm::radians(degrees[axis]), glm::dvec3(identity[axis]));
    }
    if (const Value* scale = table.find("scale")) {
        placement = glm::scale(placement, scale->vector_or_number());
        check_transform(placement, scale->where);
    }
    return placement;
}

void Shapes::add_shape(Shape shape, const Value& value, const std::string& default_name) {
    Table table(value, fmt::format("a {}", shape_names[static_cast<int>(shape)]));
    Object object{.name = table.text("name", default_name), .mesh = mesh_of(shape), .to_world = read_placement(table)};
    object.to_world *= read_form(shape, table, object.to_world[3]);
    check_transform(object.to_world, value.where);
    object.inside_out = table.boolean("inside_out", false);

    const bool closed = shape != Shape::quad && shape != Shape::disk;
    if (const Value* medium = closed ? table.find("medium") : nullptr) {
        if (object.inside_out)
            throw medium->error("a shape that is inside out cannot hold a medium", "keep one of them");
        object.media = MediumBoundary{.inside = materials_.medium(*medium, object.name)};
    }
    if (const Value* material = table.find("material")) {
        object.material = materials_.material(*material, object.name);
    } else {
        object.material = object.media ? materials_.invisible() : materials_.plain();
    }
    table.finish();
    scene_.objects.push_back(std::move(object));
}

MeshId Shapes::mesh_of(Shape shape) {
    MeshId& mesh = meshes_[static_cast<int>(shape)];
    if (mesh == none) mesh = shape == Shape::sphere ? unit_sphere : add(scene_.meshes, make_mesh(shape));
    return mesh;
}

}  // namespace tintype::native
