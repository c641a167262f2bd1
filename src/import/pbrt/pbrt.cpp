#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>

#include "import/expansion.h"
#include "import/formats.h"
#include "import/names.h"
#include "import/pbrt/includes.h"
#include "import/pbrt/lights.h"
#include "import/pbrt/materials.h"
#include "import/pbrt/media.h"
#include "import/pbrt/parser.h"
#include "import/pbrt/shapes.h"
#include "import/pbrt/view.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace pbrt {
namespace {

/// Hands out places among the scene's meshes, then fills them all in parallel.
class MeshMaker {
public:
    MeshId request(ShapePlan& plan, const Location& where) {
        if (!plan.make_mesh) return unit_sphere;
        const auto next = static_cast<MeshId>(jobs_.size());
        const MeshId mesh = plan.key.empty() ? next : by_key_.try_emplace(plan.key, next).first->second;
        if (mesh != next) return mesh;
        budget_.spend(plan.generated_triangles, where.text(), "subdivide less, or repeat shapes with ObjectInstance");
        jobs_.push_back({std::move(plan.make_mesh)});
        return mesh;
    }

    /// Reports in the file's order, whichever thread finishes first.
    std::vector<Mesh> finish(Warnings& warnings) && {
        budget_.check_memory();
        std::vector<Mesh> meshes(jobs_.size());
        tbb::parallel_for(size_t{0}, jobs_.size(), [&](size_t i) {
            try {
                meshes[i] = jobs_[i].make(jobs_[i].warnings);
                wind_to_match_normals(meshes[i]);
            } catch (const Error& error) {
                jobs_[i].failure = error.problem();
            }
        });
        for (const Job& job : jobs_) {
            if (job.failure) throw Error(*job.failure);
            for (const std::string& line : job.warnings.lines()) warnings.add({"", line, ""});
        }
        return meshes;
    }

private:
    struct Job {
        std::function<Mesh(Warnings&)> make;
        Warnings warnings;
        std::optional<Problem> failure;
    };

    TriangleBudget budget_;
    std::deque<Job> jobs_;
    std::map<std::string, MeshId> by_key_;
};

/// A shape on its way to being an Object.
struct Part {
    const Shape& shape;
    ShapePlan plan;
    Object object;
};

/// The area over which pbrt spreads an area light's power.
double area_per_primitive(const Part& part, const Context& context) {
    if (part.plan.area) return *part.plan.area;
    const Mesh& mesh = context.scene.meshes[part.object.mesh];
    const glm::dmat3 stretch = part.object.to_world;
    double total = 0, largest = 0;
    for (const glm::uvec3 triangle : mesh.triangles) {
        const auto side = [&](int i) {
            return stretch * glm::dvec3(mesh.positions[triangle[i]] - mesh.positions[triangle[0]]);
        };
        const double area = glm::length(glm::cross(side(1), side(2))) / 2;
        total += area;
        largest = std::max(largest, area);
    }
    if (largest * static_cast<double>(mesh.triangles.size()) > 1.02 * total) {
        context.warnings.add(part.shape.appearance.area_light->problem(
            "spreads its power evenly over a mesh, where pbrt makes small faces brighter"));
    }
    return total / static_cast<double>(part.plan.primitives.value_or(mesh.triangles.size()));
}

class SceneBuilder {
public:
    SceneBuilder(const Description& description, const Context& context)
        : description_(description),
          context_(context),
          textures_(description, context),
          materials_(description, context, textures_),
          media_(description, context) {}

    void build() && {
        Scene& scene = context_.scene;
        scene.hints = read_hints(description_, context_.warnings);
        gain_ = film_gain(description_, context_.warnings);
        add_objects();
        textures_.finish();
        add_lights(description_.lights, gain_, context_);
        scene.cameras.push_back(read_camera(description_.camera, context_));
        scene.camera_medium = media_.find(description_.camera_medium);
    }

private:
    void add_objects() {
        std::vector<Part> loose = plan(description_.shapes);
        std::map<std::string, std::vector<Part>> prototypes;  // only those that are placed
        size_t count = loose.size();
        for (const Instance& instance : description_.instances) {
            const auto [entry, is_new] = prototypes.try_emplace(instance.object.name);
            if (is_new) entry->second = plan(resolve(description_.objects, instance.object, "object"));
            count += entry->second.size();
            if (count <= max_shapes) continue;
            throw Error({instance.object.where.text(), "the instances hold more than 2^24 shapes in all",
                         "merge the shapes of each object into fewer meshes"});
        }
        context_.scene.meshes = std::move(meshes_).finish(context_.warnings);

        std::vector<Object>& objects = context_.scene.objects;
        objects.reserve(count);
        for (Part& part : loose) {
            dress(part, false);
            objects.push_back(std::move(part.object));
        }
        for (auto& [name, parts] : prototypes) {
            for (Part& part : parts) dress(part, true);
        }
        for (const Instance& instance : description_.instances) {
            for (const Part& part : prototypes.at(instance.object.name)) {
                Object& object = objects.emplace_back(part.object);
                object.name =
                    cut_name(instance.object.name, [&] { return instance.object.where.text(); }, context_.warnings);
                object.to_world = instance.transform * object.to_world;
                if (transform_fault(object.to_world)) check_transform(object.to_world, instance.object.where.text());
            }
        }
    }

    std::vector<Part> plan(const std::vector<Shape>& shapes) {
        std::vector<Part> parts;
        parts.reserve(shapes.size());
        for (const Shape& shape : shapes) {
            std::optional<ShapePlan> planned = plan_shape(shape.entity, context_);
            if (!planned) continue;
            Object object{.name = planned->name,
                          .mesh = meshes_.request(*planned, shape.entity.where),
                          .to_world = shape.entity.transform * planned->to_object,
                          .inside_out = shape.appearance.reversed,
                          .media = media_.boundary_of(shape.appearance)};
            check_transform(object.to_world, shape.entity.where.text());
            parts.push_back({shape, std::move(*planned), std::move(object)});
        }
        return parts;
    }

    /// Gives the part its material, which for a light may depend on its mesh.
    void dress(Part& part, bool instanced) {
        const Entity& shape = part.shape.entity;
        Finish finish{.opacity = textures_.scalar(shape, "alpha", 1)};
        if (shape.type == "plymesh" && shape.has("displacement")) {
            context_.warnings.add(shape.problem("has a displacement, which is rendered as a bump map"));
            finish.displacement = textures_.scalar(shape, "displacement", 0);
        }
        if (const EntityPointer& light = part.shape.appearance.area_light; light && instanced) {
            context_.warnings.add({shape.where.text(), "as in pbrt, a shape inside an object does not emit",
                                   "place it without ObjectInstance"});
        } else if (light) {
            const AreaLight& area = find_area_light(*light);
            const double share = area.by_power ? 1 / std::max(area_per_primitive(part, context_), 1e-30) : 1;
            finish.emission = {checked_color(glm::dvec3(area.radiance.factor) * share, *light), area.radiance.texture};
            finish.emits_both_sides = area.both_sides;
        }
        part.object.material = materials_.find(part.shape.appearance, finish);
        shape.warn_of_unused(context_.warnings);
    }

    const AreaLight& find_area_light(const Entity& light) {
        const auto [entry, is_new] = area_lights_.try_emplace(&light);
        if (is_new) entry->second = read_area_light(light, gain_, textures_, context_);
        return entry->second;
    }

    const Description& description_;
    const Context& context_;
    Textures textures_;
    Materials materials_;
    Media media_;
    MeshMaker meshes_;
    std::map<const Entity*, AreaLight> area_lights_;
    glm::dvec3 gain_{1};
};

}  // namespace
}  // namespace pbrt

Scene import_pbrt(const fs::path& file, const ImportOptions& /*options*/, Warnings& warnings) {
    Scene scene{.sources = {file}};
    const pbrt::Context context{scene, warnings, file.parent_path()};
    const pbrt::Description description = pbrt::parse(file, context);
    pbrt::SceneBuilder(description, context).build();
    return scene;
}

}  // namespace tintype
