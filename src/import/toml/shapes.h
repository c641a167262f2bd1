#pragma once

#include <array>

#include "import/toml/materials.h"

namespace tintype::native {

enum class Shape { sphere, quad, box, disk, cylinder };
inline constexpr auto shape_names = std::to_array<std::string_view>({"sphere", "quad", "box", "disk", "cylinder"});

/// `scale`, then `rotation` about x, y and z in turn, then `position`; or else `matrix`.
glm::dmat4 read_placement(Table& table);

/// Adds shapes to a scene. Those of one kind share a mesh.
class Shapes {
public:
    Shapes(Scene& scene, Materials& materials) : scene_(scene), materials_(materials) { meshes_.fill(none); }

    void add_shape(Shape shape, const Value& value, const std::string& default_name);

private:
    MeshId mesh_of(Shape shape);

    Scene& scene_;
    Materials& materials_;
    std::array<MeshId, shape_names.size()> meshes_;
};

}  // namespace tintype::native
