// assimp cannot read the files that slicers save, whose objects are in models of their own, and it ignores units.

#include <fmt/core.h>

#include "image/color_text.h"
#include "import/formats.h"
#include "import/image_loader.h"
#include "import/names.h"
#include "import/threemf/package.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/standard_materials.h"

namespace tintype {
namespace threemf {
namespace {

constexpr int max_depth = 32;
constexpr uint64_t max_placements = uint64_t{1} << 22;

/// To metres with +Y up.
glm::dmat4 root_transform(pugi::xml_node model, const Package& package) {
    const std::map<std::string, double> units{{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                                              {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    const auto unit = units.find(model.attribute("unit").as_string("millimeter"));
    if (unit == units.end()) throw package.damage("its unit is not one of 3MF's");
    return {unit->second * glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)};
}

/// What the corners of triangles choose among: linear colours, or places in one texture.
struct PropertyGroup {
    std::vector<glm::vec4> values;
    MaterialId material = none;  // of the texture
};

class SceneBuilder {
public:
    SceneBuilder(const fs::path& file, Scene& scene, Warnings& warnings)
        : file_(file.string()), package_(file), scene_(scene), warnings_(warnings), images_(scene, warnings) {}

    void build() && {
        const pugi::xml_node model = package_.root();
        for (const pugi::xml_node item : model.child("build").children("item"))
            place(item, root_transform(model, package_), 0);
        if (scene_.objects.empty()) throw package_.damage("it builds nothing");
        images_.finish();
    }

private:
    /// `user` is an item of the build, or a component.
    void place(pugi::xml_node user, const glm::dmat4& outer, int depth) {
        const pugi::xml_node source = package_.resource(user, "objectid");
        if (depth > 0 && std::string_view(source.attribute("type").value()) == "other") return warn_of_modifiers();
        const auto [parts, is_new] = parts_.try_emplace(source);
        if (is_new) parts->second = read_parts(source);
        placements_ += 1 + parts->second.size();
        if (depth == max_depth || placements_ > max_placements)
            throw package_.damage("its components hold themselves, or are too many");

        const glm::dmat4 to_world = outer * package_.transform(user);
        check_transform(to_world, file_);
        for (const Object& part : parts->second) scene_.objects.emplace_back(part).to_world = to_world;
        for (const pugi::xml_node component : source.child("components").children("component"))
            place(component, to_world, depth + 1);
    }

    void warn_of_modifiers() { warnings_.add({file_, "a slicer's modifiers and negative parts are left out", ""}); }

    /// PrusaSlicer keeps them among an object's own triangles, and lists their ranges in its settings.
    std::vector<pugi::xml_node> triangles_without_modifiers(pugi::xml_node object) {
        const auto listed = object.child("mesh").child("triangles").children("triangle");
        std::vector<pugi::xml_node> triangles(listed.begin(), listed.end());
        const pugi::xml_node settings = package_.open_if_there("/Metadata/Slic3r_PE_model.config");
        for (const pugi::xml_node volume : settings.find_child_by_attribute("id", object.attribute("id").value())) {
            const pugi::xml_node type = volume.find_child_by_attribute("key", "volume_type");
            if (std::string_view(type.attribute("value").as_string("ModelPart")) == "ModelPart") continue;
            warn_of_modifiers();
            const uint32_t last = package_.index(volume, "lastid", triangles.size());
            for (uint32_t i = package_.index(volume, "firstid", triangles.size()); i <= last; ++i) triangles[i] = {};
        }
        std::erase(triangles, pugi::xml_node());
        return triangles;
    }

    /// One for the triangles that have no properties, one for those with colours, and one for each texture.
    std::vector<Object> read_parts(pugi::xml_node object) {
        Mesh plain;
        for (const pugi::xml_node vertex : object.child("mesh").child("vertices").children("vertex"))
            plain.positions.emplace_back(package_.number(vertex, "x"), package_.number(vertex, "y"),
                                         package_.number(vertex, "z"));

        std::map<MaterialId, Mesh> meshes;
        for (const pugi::xml_node triangle : triangles_without_modifiers(object)) {
            const auto corner = [&](const char* name) {
                return package_.index(triangle, name, plain.positions.size());
            };
            const glm::uvec3 corners{corner("v1"), corner("v2"), corner("v3")};
            if (triangle.attribute("paint_color") || triangle.attribute("slic3rpe:mmu_segmentation"))
                warnings_.add({file_, "colours that were painted in a slicer are left out", ""});
            const bool has_own = !triangle.attribute("p1").empty();
            const PropertyGroup& group = group_of(has_own && triangle.attribute("pid") ? triangle : object);
            if (group.values.empty()) {
                plain.triangles.push_back(corners);
                continue;
            }
            Mesh& mesh = meshes[group.material];
            mesh.triangles.push_back(static_cast<uint32_t>(mesh.positions.size()) + glm::uvec3(0, 1, 2));
            for (int i = 0; i < 3; ++i) {
                const char* own = std::array{"p1", "p2", "p3"}[i];
                const char* name = !has_own ? "pindex" : triangle.attribute(own) ? own : "p1";
                const pugi::xml_node chooser = has_own ? triangle : object;
                const glm::vec4 value =
                    group.values[chooser.attribute(name) ? package_.index(chooser, name, group.values.size()) : 0];
                mesh.positions.push_back(plain.positions[corners[i]]);
                if (group.material == none) mesh.colors.push_back(value);
                if (group.material != none) mesh.uvs[0].emplace_back(value);
            }
        }

        const std::string name = cut_name(object.attribute("name").value(), [&] { return file_; }, warnings_);
        std::vector<Object> parts;
        if (!plain.triangles.empty()) parts.push_back({name, add(scene_.meshes, std::move(plain)), untextured(false)});
        for (auto& [material, mesh] : meshes)
            parts.push_back(
                {name, add(scene_.meshes, std::move(mesh)), material != none ? material : untextured(true)});
        return parts;
    }

    MaterialId untextured(bool has_colors) {
        MaterialId& material = has_colors ? colored_ : plain_;
        if (material != none) return material;
        const Input color = has_colors ? Input(1, add(scene_.textures, VertexColorTexture{})) : Input(0.7f);
        return material = add(scene_.materials, {.name = has_colors ? "colours" : "default",
                                                 .lobes = matte_lobes(color),
                                                 .is_placeholder = !has_colors});
    }

    /// Empty if `user` names none, or one of a kind that is not read.
    const PropertyGroup& group_of(pugi::xml_node user) {
        const pugi::xml_node source = user.attribute("pid") ? package_.resource(user, "pid") : pugi::xml_node();
        const auto [entry, is_new] = groups_.try_emplace(source);
        PropertyGroup& group = entry->second;
        if (!is_new) return group;
        for (const pugi::xml_node item : source) {
            const std::string_view kind = local_name(item);
            if (kind == "base" || kind == "color") {
                group.values.push_back(read_color(item.attribute(kind == "base" ? "displaycolor" : "color").value()));
            } else if (kind == "tex2coord") {
                group.values.emplace_back(package_.number(item, "u"), 1 - package_.number(item, "v"), 0, 0);
            } else {
                warnings_.add({file_, "layered and mixed materials are left out", ""});
            }
        }
        if (local_name(source) == "texture2dgroup") group.material = textured(package_.resource(source, "texid"));
        return group;
    }

    /// "#RRGGBB" in sRGB, and perhaps an alpha, which means nothing to a solid.
    glm::vec4 read_color(std::string_view text) const {
        if (const std::optional<glm::vec3> color = parse_hex_color(text.substr(0, 7))) return {*color, 1};
        throw package_.damage(fmt::format("\"{:.20}\" is not a colour", text));
    }

    MaterialId textured(pugi::xml_node source) {
        const std::string name = source.attribute("path").value();
        const auto [entry, is_new] = textured_.try_emplace(name);
        if (!is_new) return entry->second;
        const auto wrap = [&](const char* attribute) {
            const std::string_view style = source.attribute(attribute).as_string("wrap");
            return style == "wrap" ? Wrap::repeat : style == "mirror" ? Wrap::mirror : Wrap::clamp;
        };
        const ImageTexture texture{.image = images_.request_bytes(package_.read_part(name), file_ + name),
                                   .srgb = true,
                                   .wrap_u = wrap("tilestyleu"),
                                   .wrap_v = wrap("tilestylev")};
        return entry->second =
                   add(scene_.materials, {.name = name, .lobes = matte_lobes({1, add(scene_.textures, texture)})});
    }

    std::string file_;
    Package package_;
    Scene& scene_;
    Warnings& warnings_;
    ImageLoader images_;
    std::map<pugi::xml_node, std::vector<Object>> parts_;
    std::map<pugi::xml_node, PropertyGroup> groups_;
    std::map<std::string, MaterialId> textured_;
    MaterialId plain_ = none, colored_ = none;
    uint64_t placements_ = 0;
};

}  // namespace
}  // namespace threemf

Scene import_3mf(const fs::path& file, const ImportOptions& /*options*/, Warnings& warnings) {
    Scene scene{.conventions = {.is_model = true, .is_faceted = true}, .sources = {file}};
    threemf::SceneBuilder(file, scene, warnings).build();
    return scene;
}

}  // namespace tintype
