#include <algorithm>

#include "import/formats.h"
#include "import/mitsuba/close_faces.h"
#include "import/mitsuba/document.h"
#include "import/mitsuba/emitters.h"
#include "import/mitsuba/sensors.h"
#include "import/mitsuba/shapes.h"

namespace tintype {
namespace mitsuba {
namespace {

/// What of an integrator changes the converged image.
struct Transport {
    std::optional<uint32_t> max_bounces;
    bool has_media = true;
    bool free_panes = false;  // see Material
};

Transport read_transport(const Plugin* integrator, Warnings& warnings) {
    if (integrator == nullptr) return {};
    if (const std::vector<const Plugin*> nested = integrator->children("integrator"); !nested.empty()) {
        integrator->replace("the one inside it is used", warnings);
        return read_transport(nested.front(), warnings);
    }
    integrator->ignore({"rr_depth", "block_size", "samples_per_pass", "timeout", "shading_samples", "emitter_samples",
                        "bsdf_samples", "use_spectral_mis", "strict_normals"});
    if (integrator->boolean("hide_emitters", false)) {
        warnings.add({integrator->where, "\"hide_emitters\" is ignored", "hide the environment with --transparent"});
    }

    const std::string& type = integrator->type;
    const bool surfaces_only = type == "path" || type == "direct" || type == "prb" || type == "ptracer";
    const bool is_volpath = type.find("volpath") != std::string::npos;
    if (!surfaces_only && !is_volpath) integrator->replace("paths are traced", warnings);

    // Mitsuba counts a path's segments, and -1 is no limit.
    const int64_t segments = type == "direct" ? 2 : integrator->integer("max_depth", {-1, 0x7fffffff}).value_or(-1);
    Transport transport{.has_media = !surfaces_only, .free_panes = is_volpath};
    if (segments >= 0) transport.max_bounces = std::max<int64_t>(segments - 1, 0);
    return transport;
}

void free_panes(Scene& scene, Warnings& warnings) {
    const auto is_pane = [](const Lobe& lobe) { return lobe.model.kind == LobeKind::thin_transmission; };
    for (Material& material : scene.materials) {
        material.free_panes = true;
        if (std::ranges::any_of(material.lobes, is_pane)) warnings.note(Correction::mitsuba_pane_depth);
    }
}

void fill_scene(const Plugin& root, Scene& scene, Warnings& warnings) {
    const Transport transport = read_transport(root.child("integrator"), warnings);
    scene.hints.set(&Settings::max_bounces, transport.max_bounces);

    ImageLoader images(scene, warnings);
    MeshLoader meshes(scene, warnings);
    TextureReader textures(scene, images, warnings);
    MaterialReader materials(scene, textures, warnings);
    MediumReader media(scene, textures, warnings, transport.has_media);

    ShapeReader(scene, meshes, materials, media, warnings).read(root);
    for (const Plugin* emitter : root.children("emitter")) {
        if (emitter->type == "area" && !emitter->id.empty()) continue;  // declared here for a shape to refer to
        add_emitter(*emitter, scene, textures, warnings);
    }
    meshes.finish();
    if (has_close_masked_faces(scene)) warnings.note(Correction::mitsuba_close_faces);
    if (transport.free_panes) free_panes(scene, warnings);
    add_sensors(root, scene, media, warnings);
    images.finish();
    warn_of_unused(root, warnings);
}

}  // namespace
}  // namespace mitsuba

Scene import_mitsuba(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    Scene scene;
    scene.hints.set(&Settings::repair_normals, false);
    const mitsuba::Document document = mitsuba::read_document(file, options.defines, scene, warnings);
    mitsuba::fill_scene(document.root(), scene, warnings);
    return scene;
}

}  // namespace tintype
