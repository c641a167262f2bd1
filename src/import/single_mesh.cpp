#include "import/formats.h"
#include "scene/standard_materials.h"

namespace tintype {

Scene single_mesh_scene(const fs::path& file, Mesh mesh, glm::dvec3 offset) {
    Scene scene{.conventions = {.is_model = true, .is_faceted = true}, .sources = {file}};
    const Input color = mesh.colors.empty() ? Input(0.7f) : Input(1, add(scene.textures, VertexColorTexture{}));
    const Material material{.name = "default", .lobes = matte_lobes(color), .is_placeholder = mesh.colors.empty()};
    Object object{.name = file.stem().string(),
                  .mesh = add(scene.meshes, std::move(mesh)),
                  .material = add(scene.materials, material)};
    object.to_world[3] = {offset, 1};
    scene.objects.push_back(std::move(object));
    return scene;
}

}  // namespace tintype
