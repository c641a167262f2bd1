#include "import/converted/converted.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "import/converted/collada_optics.h"
#include "import/converted/converters.h"
#include "import/converted/fbx_survey.h"
#include "import/converted/lights.h"
#include "import/converted/materials.h"
#include "import/converted/shapes.h"
#include "import/expansion.h"
#include "import/formats.h"
#include "import/names.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/tangents.h"

namespace tintype {
namespace converted {
namespace {

/// Returns the scene's mesh for each of the handover's, or `none` for one that is empty. Those of a shape are together.
std::vector<MeshId> add_meshes(const Handover& handover, const ImportOptions& options, Scene& scene,
                               Warnings& warnings) {
    std::vector<MeshId> ids;
    TriangleBudget budget;
    const QuadBudget quads(handover);
    Shape shape;
    std::optional<uint64_t> shape_read;
    for (const Json& source : handover["meshes"].items()) {
        if (std::exchange(shape_read, source["shape"].integer()) != source["shape"].integer())
            shape =
                read_shape(handover, handover["shapes"].follow(source["shape"]), quads, options.point_size, warnings);
        Mesh mesh = source["faces"] ? shape.part(handover.array<uint32_t>(source["faces"])) : shape.mesh;
        budget.spend(mesh.primitive_count(), handover.root().where(), "use instances for what repeats");
        ids.push_back(mesh.is_empty() ? none : add(scene.meshes, std::move(mesh)));
    }
    return ids;
}

void add_objects(const Handover& handover, std::span<const MeshId> meshes, Scene& scene, Warnings& warnings) {
    const std::string file = handover.root().where();
    for (const Json& source : handover["objects"].items()) {
        Object object{.name = cut_name(
                          source["name"].text(""), [&] { return handover.root().where(); }, warnings),
                      .mesh = source["mesh"] ? meshes[handover["meshes"].index(source["mesh"])] : unit_sphere,
                      .material = static_cast<MaterialId>(handover["materials"].index(source["material"]))};
        if (object.mesh == none) continue;
        for (const glm::dmat4& matrix : handover.array<glm::dmat4>(source["matrices"])) {
            object.to_world = matrix;
            if (const auto fault = transform_fault(matrix)) {
                warnings.add({file, fmt::format("objects are left out where the transform {}", *fault), ""});
            } else if (add(scene.objects, object) == gltf::max_objects) {
                throw Error({file, fmt::format("the scene has more than {} objects", format_count(gltf::max_objects)),
                             "merge meshes or remove instances"});
            }
        }
    }
}

/// A file that hides all that it has is shown whole.
void follow_survey(const FbxSurvey& survey, const fs::path& file, Scene& scene, Warnings& warnings) {
    for (const std::string& dropped : survey.dropped)
        warnings.add({file.string(), dropped, "export the model as .glb"});
    for (Material& material : scene.materials) {
        const auto strength = survey.emission_strengths.find(material.name);
        if (strength != survey.emission_strengths.end() && material.emission.texture != none)
            material.emission.factor *= strength->second;
    }
    const auto is_hidden = [&](const Object& object) { return survey.hidden.contains(object.name); };
    if (!std::ranges::all_of(scene.objects, is_hidden)) std::erase_if(scene.objects, is_hidden);
}

void add_tangents(std::span<const std::optional<UvMapping>> of_materials, Scene& scene) {
    std::vector<std::optional<UvMapping>> of_meshes(scene.meshes.size());
    for (const Object& object : scene.objects) {
        if (object.mesh != unit_sphere && of_materials[object.material])
            of_meshes[object.mesh] = of_materials[object.material];
    }
    const glm::mat2 up_the_image(1, 0, 0, -1);  // where a normal map's green points
    for_each_index(of_meshes.size(), [&](size_t i) {
        if (const auto& mapping = of_meshes[i])
            generate_tangents(scene.meshes[i], mapping->set, up_the_image * glm::mat2(mapping->transform));
    });
}

void read_notes(const Handover& handover, const ImportOptions& options, Scene& scene, Warnings& warnings) {
    for (const Json& line : handover["warnings"].items())
        warnings.add(handover.root().problem(std::string(line.text())));
    for (const Json& source : handover["sources"].items()) {
        warnings.note_file(source.text());
        if (is_file(source.text())) scene.sources.emplace_back(source.text());
    }
    for (const Json& clip : handover["clips"].items())
        scene.clips.push_back({std::string(clip["name"].text("")), clip["seconds"].number()});
    if (handover["seconds"]) scene.animation_seconds = handover["seconds"].number();
    for (const Json& name : handover["variants"].items()) scene.variants.emplace_back(name.text());
    if (!options.variant.empty() && scene.variants.empty())
        warnings.add(
            handover.root().problem(fmt::format("the file has no variants, so \"{}\" is ignored", options.variant)));
}

Scene import_with(ConverterId converter, const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    return read_converted(convert(converters()[converter], file, options), file, options, warnings);
}

}  // namespace
}  // namespace converted

Scene read_converted(std::string_view bytes, const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    const converted::Handover handover(bytes, file.string());
    Scene scene{.conventions = {.is_model = true, .emission_only_glows = true}, .sources = {file}};
    converted::read_notes(handover, options, scene, warnings);

    converted::MaterialReader materials(handover, scene, warnings);
    std::vector<std::optional<UvMapping>> tangent_mappings;
    for (const gltf::Json& source : handover["materials"].items()) {
        tangent_mappings.push_back(materials.add_material(source));
        if (source["lamp"].boolean(false)) scene.conventions.emission_only_glows = false;
    }
    converted::add_objects(handover, converted::add_meshes(handover, options, scene, warnings), scene, warnings);
    if (scene.objects.empty() && handover["lights"].size() == 0) {
        throw Error(
            {file.string(), "the file has no surfaces to show",
             warnings.empty() ? "export it with its geometry" : "see the warning: " + warnings.lines().front()});
    }
    converted::add_tangents(tangent_mappings, scene);
    materials.finish();
    converted::add_lights_and_cameras(handover, scene, warnings);
    return scene;
}

Scene import_usd(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    return converted::import_with(usd_converter, file, options, warnings);
}

Scene import_with_assimp(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    Scene scene = converted::import_with(assimp_converter, file, options, warnings);
    if (lower_extension(file) == ".dae" && !scene.cameras.empty()) read_collada_optics(read_file(file), scene.cameras);
    if (lower_extension(file) == ".fbx") converted::follow_survey(survey_fbx(read_file(file)), file, scene, warnings);
    return scene;
}

Scene import_cad(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    return converted::import_with(cad_converter, file, options, warnings);
}

}  // namespace tintype
