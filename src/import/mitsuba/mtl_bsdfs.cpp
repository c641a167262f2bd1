#include "import/mitsuba/mtl_bsdfs.h"

#include <utility>

#include "image/image.h"

namespace tintype::mitsuba {
namespace {

void set(Plugin& plugin, std::string name, Value value) {
    plugin.properties.push_back({std::move(name), plugin.where, std::move(value)});
}

/// Mitsuba takes an MTL's colours to be sRGB.
Rgb decoded(glm::vec3 color) { return {srgb_to_linear(color)}; }

}  // namespace

const Plugin* MtlBsdfs::convert(const obj::MtlMaterial& mtl, const Plugin& shape) {
    SearchPath& folders = search_paths_.emplace_back(*shape.folders);
    folders.insert(folders.begin(), {mtl.folder});

    Plugin* bsdf = &add_surface(mtl);
    const auto wrap = [&](std::string type, std::string name, Value value) {
        const Plugin* inner = std::exchange(bsdf, &add_plugin("bsdf", std::move(type), mtl));
        set(*bsdf, "", inner);
        set(*bsdf, std::move(name), std::move(value));
    };
    if (mtl.bump.map) wrap("bumpmap", "", bitmap(*mtl.bump.map, true, mtl));
    if (mtl.dissolve.map) {
        wrap("mask", "opacity", bitmap(*mtl.dissolve.map, false, mtl));
    } else if (const double opacity = mtl.dissolve.number_or(1); opacity < 1) {
        wrap("mask", "opacity", opacity);
    }
    bsdf->id = mtl.name;
    return bsdf;
}

Plugin& MtlBsdfs::add_plugin(std::string kind, std::string type, const obj::MtlMaterial& mtl) {
    return plugins_.emplace_back(
        Plugin{.kind = std::move(kind), .type = std::move(type), .where = mtl.where, .folders = &search_paths_.back()});
}

Plugin& MtlBsdfs::add_surface(const obj::MtlMaterial& mtl) {
    const float illum = mtl.illum.number_or(0);
    if (illum == 4 || illum == 6 || illum == 7 || illum == 9) return add_plugin("bsdf", "dielectric", mtl);
    if (illum == 5 || illum == 8) {
        Plugin& metal = add_plugin("bsdf", "conductor", mtl);
        set(metal, "material", std::string("Al"));
        return metal;
    }
    const bool shines =
        illum == 2 && (mtl.specular.map || mtl.specular.color_or(0) != glm::vec3(0)) && mtl.shininess.number_or(0) > 0;
    Plugin& surface = add_plugin("bsdf", shines ? "phong" : "diffuse", mtl);
    set(surface, "reflectance",
        mtl.diffuse.map ? bitmap(*mtl.diffuse.map, false, mtl) : decoded(mtl.diffuse.color_or(0)));
    return surface;
}

Value MtlBsdfs::bitmap(const obj::MtlMap& map, bool raw, const obj::MtlMaterial& mtl) {
    Plugin& texture = add_plugin("texture", "bitmap", mtl);
    texture.where = map.where;
    set(texture, "filename", map.file);
    set(texture, "raw", raw);
    return &texture;
}

}  // namespace tintype::mitsuba
