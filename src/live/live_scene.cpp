#include "live/live_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/digest.h"
#include "import/toml/edits.h"
#include "import/toml/lights.h"
#include "import/toml/model.h"
#include "import/toml/shapes.h"
#include "live/drop_unused.h"
#include "scene/check_scene.h"
#include "scene/edit/apply_edits.h"
#include "scene/edit/material_edits.h"
#include "scene/environments.h"
#include "scene/geometry/inverted.h"
#include "scene/light_groups.h"
#include "session/choose_camera.h"

namespace tintype {
namespace {

using native::Table;

/// The TOML importer's readers, over a scene that exists already. Files are found from the working folder.
struct Readers {
    Readers(Scene& scene, Warnings& warnings)
        : images(scene, warnings), materials(scene, native::TextureReader(scene, images, ".")) {}

    ImageLoader images;
    native::Materials materials;
};

void check_mesh(const Mesh& mesh) {
    const auto is_stray = [&](glm::uvec3 corners) {
        return std::max({corners.x, corners.y, corners.z}) >= mesh.positions.size();
    };
    if (std::ranges::any_of(mesh.triangles, is_stray))
        throw Error({"faces", "one has a vertex that the mesh lacks", ""});
}

}  // namespace

LiveScene::LiveScene() : may_borrow_studio_(true) { structure_time_ = tick(); }

LiveScene::LiveScene(OpenedScene opened)
    : scene_(std::move(opened.scene)), name_(opened.name), recipe_(opened.recipe), unread_(opened.warnings) {
    adopt_lights(0, 0);
}

std::vector<std::string> LiveScene::take_warnings() {
    std::ranges::copy(std::exchange(warnings_, {}).lines(), std::back_inserter(unread_));
    return std::exchange(unread_, {});
}

template <class Read>
auto LiveScene::adding(const Read& read) {
    const auto arrays = std::tie(scene_.images, scene_.textures, scene_.materials, scene_.media, scene_.meshes,
                                 scene_.objects, scene_.point_lights, scene_.suns, scene_.sources);
    const auto sizes = std::apply([](const auto&... each) { return std::array{each.size()...}; }, arrays);
    try {
        return read();
    } catch (...) {
        const size_t* size = sizes.data();
        std::apply([&](auto&... each) { (each.resize(*size++), ...); }, arrays);
        throw;
    }
}

uint64_t LiveScene::tick() { return ++time_; }

const Object& LiveScene::object_at(uint32_t object) const {
    if (object < scene_.objects.size() && std::ranges::count(removed_, object) == 0) return scene_.objects[object];
    throw Error({"", fmt::format("the scene has no object {}", uint64_t{object} + 1), ""});
}

void LiveScene::check_material(MaterialId material) const {
    if (material >= scene_.materials.size()) throw Error({"", "the scene has no such material", ""});
}

MaterialId LiveScene::set_material(MaterialId place, const Keys& keys, const std::string& name) {
    if (place != none) check_material(place);
    const size_t textures = scene_.textures.size();
    MaterialId made = adding([&] {
        Readers readers(scene_, warnings_);
        const MaterialId added = readers.materials.material(keys, name);
        readers.images.finish();
        return added;
    });
    if (scene_.textures.size() > textures || (place != none && scene_.materials[place].boundary_only))
        structure_time_ = tick();
    if (place != none) {
        scene_.materials[made = place] = std::move(scene_.materials.back());
        scene_.materials.pop_back();
    }
    material_times_[made] = tick();
    return made;
}

void LiveScene::edit_material(MaterialId material, const Keys& keys) {
    check_material(material);
    Table table(keys, "an edit of a material");
    const MaterialEdit edit = native::read_material_edit(table);
    table.finish();
    scene_.materials[material] = edited(scene_.materials[material], edit);
    material_times_[material] = tick();
}

uint32_t LiveScene::add_shape(std::string_view kind, Keys keys, MaterialId material) {
    const auto shape = Keys{.kind = Keys::Kind::text, .key = "shape", .string = std::string(kind)}.as<native::Shape>(
        native::shape_names);
    adding([&] {
        Readers readers(scene_, warnings_);
        if (material != none) {
            check_material(material);
            readers.materials.name(material, "given");
            keys.children.push_back({.kind = Keys::Kind::text, .key = "material", .string = "given"});
        }
        native::Shapes(scene_, readers.materials).add_shape(shape, keys, std::string(kind));
    });
    return place_last_object();
}

uint32_t LiveScene::add_mesh(Mesh mesh, const Keys& keys, MaterialId material) {
    check_mesh(mesh);
    return adding(
        [&] { return add_object({.name = "mesh", .mesh = add(scene_.meshes, std::move(mesh))}, keys, material); });
}

uint32_t LiveScene::add_instance(uint32_t original, const Keys& keys, MaterialId material) {
    Object copy = object_at(original);
    copy.visible = true;
    return adding([&] { return add_object(copy, keys, material == none ? copy.material : material); });
}

uint32_t LiveScene::add_object(Object object, const Keys& keys, MaterialId material) {
    Readers readers(scene_, warnings_);
    Table table(keys, "an object");
    object.name = table.text("name", object.name);
    object.to_world = native::read_placement(table) * object.to_world;
    check_transform(object.to_world, keys.where);
    object.inside_out = table.boolean("inside_out", object.inside_out);
    if (const Keys* medium = table.find("medium"))
        object.media = MediumBoundary{.inside = readers.materials.medium(*medium, object.name)};
    table.finish();
    object.material = material == none && object.media ? readers.materials.invisible() : material;
    check_material(object.material);
    scene_.objects.push_back(std::move(object));
    return place_last_object();
}

/// Moves it to the place of one that has been removed, if there is any.
uint32_t LiveScene::place_last_object() {
    structure_time_ = tick();
    if (removed_.empty()) return scene_.objects.size() - 1;
    const uint32_t place = removed_.back();
    removed_.pop_back();
    ages_[place] = {time_, time_};
    scene_.objects[place] = std::move(scene_.objects.back());
    scene_.objects.pop_back();
    return place;
}

void LiveScene::add_model(const Keys& keys, MaterialId material) {
    const size_t points = scene_.point_lights.size(), suns = scene_.suns.size();
    adding([&] {
        Readers readers(scene_, warnings_);
        Table table(keys, "a model");
        const fs::path file = fs::absolute(table.require("file").text());
        native::Placement placement{.name = table.text("name", file.stem().string()),
                                    .where = keys.where,
                                    .to_world = native::read_placement(table)};
        if (const Keys* medium = table.find("medium"))
            placement.medium = readers.materials.medium(*medium, placement.name);
        if (material != none) check_material(material);
        if (material != none || placement.medium)
            placement.material = material != none ? material : readers.materials.invisible();
        ImportOptions options{.variant = table.text("variant", ""), .animation = table.text("animation", "")};
        if (const Keys* time = table.find("frame_time")) options.frame_time = time->number(native::not_negative);
        table.finish();

        Scene source = import_scene(file, options, warnings_);
        check_scene(source, file.string());
        turn_glass_outwards(source);
        if (source.environment) warnings_.add({file.string(), "the model's environment is left out", ""});
        remove_environment(source);
        std::vector<ImageId> images;
        images.reserve(source.images.size());
        for (SceneImage& image : source.images) images.push_back(add(scene_.images, std::move(image)));
        native::Model(std::move(source), images, scene_).place(placement);
    });
    drop_repeated_sources(scene_);
    adopt_lights(points, suns);
    structure_time_ = tick();
}

void LiveScene::set_placement(uint32_t object, const glm::dmat4& to_world) {
    check_transform(to_world, object_at(object).name);
    scene_.objects[object].to_world = to_world;
    object_times_[object] = tick();
}

void LiveScene::set_visible(uint32_t object, bool visible) {
    object_at(object);
    scene_.objects[object].visible = visible;
    object_times_[object] = tick();
}

void LiveScene::assign_material(uint32_t object, MaterialId material) {
    check_material(material);
    if (scene_.materials[object_at(object).material].boundary_only != scene_.materials[material].boundary_only)
        structure_time_ = tick();
    scene_.objects[object].material = material;
    object_times_[object] = tick();
}

void LiveScene::set_mesh(uint32_t object, Mesh mesh) {
    object_at(object);
    check_mesh(mesh);
    scene_.objects[object].mesh = add(scene_.meshes, std::move(mesh));
    ages_[object].shaped = structure_time_ = tick();
}

void LiveScene::remove(uint32_t object) {
    scene_.objects[object] = {.mesh = unit_sphere, .material = object_at(object).material, .visible = false};
    removed_.push_back(object);
    structure_time_ = tick();
}

/// Takes charge of the scene's lights from these on. The sky's sun stays with the environment.
void LiveScene::adopt_lights(size_t first_point, size_t first_sun) {
    for (const PointLight& light : std::span(scene_.point_lights).subspan(first_point)) lights_.push_back({light});
    for (const SunLight& sun : std::span(scene_.suns).subspan(first_sun)) {
        if (!belongs_to_sky(sun)) lights_.push_back({sun});
    }
}

void LiveScene::list_lights() {
    scene_.point_lights.clear();
    std::vector<SunLight> suns;
    for (const auto& [original, edit] : lights_) {
        if (!edit.visible) continue;
        if (const auto* point = std::get_if<PointLight>(&original)) scene_.point_lights.push_back(edited(*point, edit));
        if (const auto* sun = std::get_if<SunLight>(&original)) suns.push_back(edited(*sun, edit));
    }
    std::ranges::copy_if(scene_.suns, std::back_inserter(suns), belongs_to_sky);
    scene_.suns = std::move(suns);
    lights_time_ = tick();
}

std::vector<std::string> LiveScene::light_names() const {
    std::vector<std::string> names;
    names.reserve(lights_.size());
    for (const Light& light : lights_)
        names.push_back(std::visit([](const auto& own) { return own.name; }, light.original));
    return names;
}

uint32_t LiveScene::add_light(const Keys& keys) {
    const size_t points = scene_.point_lights.size(), suns = scene_.suns.size();
    adding([&] { native::add_light(keys, fmt::format("light {}", lights_.size() + 1), scene_); });
    adopt_lights(points, suns);
    list_lights();
    return lights_.size() - 1;
}

void LiveScene::edit_light(uint32_t light, const Keys& keys) {
    Table table(keys, "an edit of a light");
    const LightEdit edit = native::read_light_edit(table);
    table.finish();
    lights_.at(light).edit = edit;
    list_lights();
}

void LiveScene::set_environment(const Keys& value) {
    Scene made;
    native::add_environment(value, ".", made, warnings_);
    check_scene(made, value.where);
    remove_environment(scene_);
    scene_.environment = std::move(made.environment);
    std::ranges::copy(made.suns, std::back_inserter(scene_.suns));
    std::ranges::copy(made.sources, std::back_inserter(scene_.sources));
    drop_repeated_sources(scene_);
    scene_.environment_is_supplied = may_borrow_studio_ = false;
    digests_.environment.clear();
    environment_time_ = lights_time_ = tick();
}

void LiveScene::lend_studio() {
    std::optional<Environment> lent = std::exchange(scene_.environment, std::nullopt);
    scene_.environment_is_supplied = may_borrow_studio_ = lights_.empty() && !has_light(scene_);
    if (scene_.environment_is_supplied != lent.has_value()) {
        digests_.environment.clear();
        environment_time_ = lights_time_ = tick();
    }
    if (scene_.environment_is_supplied) scene_.environment = lent ? std::move(*lent) : make_studio();
}

SceneChanges LiveScene::changes_since(uint64_t time) const {
    const auto newer = [&](const std::map<uint32_t, uint64_t>& times) {
        std::vector<uint32_t> parts;
        for (const auto& [part, own] : times) {
            if (own > time) parts.push_back(part);
        }
        return parts;
    };
    return {newer(object_times_), newer(material_times_), lights_time_ > time, environment_time_ > time,
            structure_time_ > time};
}

const Recipe& LiveScene::settle() {
    if (settled_at_ == time_) return recipe_;
    if (structure_time_ > settled_at_) {
        drop_unused(scene_, digests_);
        check_scene(scene_, "");
    }
    check_light_groups(scene_);
    if (may_borrow_studio_) lend_studio();
    recipe_.source = {.is_in_a_program = true};
    recipe_.fingerprint = {.loaded = {digest_parts(scene_, digests_)}, .drawing = recipe_.fingerprint.drawing};
    for (const auto& [part, digest] : recipe_.fingerprint.loaded.parts)
        recipe_.fingerprint.scene = digest_of(recipe_.fingerprint.scene + digest);
    settled_at_ = time_;
    return recipe_;
}

OpenedScene LiveScene::open() {
    const Recipe& recipe = settle();
    OpenedScene opened{.scene = scene_, .name = name_, .settings = *scene_.hints, .recipe = recipe};
    if (recipe.source.is_in_a_program) {  // which its files no longer describe
        opened.scene.sources.clear();
        opened.scene.origin = {};
        opened.scene.loading = {};
        opened.scene.edited.reset();
    }
    return opened;
}

}  // namespace tintype
