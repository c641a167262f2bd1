#include "fuzz/targets.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "checkpoint/file.h"
#include "cli/arguments.h"
#include "compare/picture.h"
#include "fuzz/scene_checks.h"
#include "image/read_image.h"
#include "import/converted/converted.h"
#include "import/converted/fbx_survey.h"
#include "import/gltf/meshopt_v1.h"
#include "import/import.h"
#include "import/mitsuba/serialized.h"
#include "import/obj/mtl.h"
#include "scene/check_scene.h"
#include "session/ledger.h"
#include "support/files.h"
#include "viewer/files/preferences.h"

namespace tintype::fuzz {
namespace {

namespace fs = std::filesystem;

bool renders_scenes = false;

/// Puts `input` in a folder that has meshes, textures and includes for it to name.
fs::path as_file(const fs::path& name, std::string_view input) {
    static const test::Scratch folder;
    if (!fs::exists(folder / "parts")) {
        fs::copy(test::source_path("tests/reference/scenes/parts"), folder / "parts");
        fs::copy(test::source_path("tests/reference/scenes/parts"), folder.path());
        fs::copy(test::source_path("tests/checkpoint/version1"), folder.path(),
                 fs::copy_options::recursive | fs::copy_options::skip_existing);
    }
    return folder.write(name, input);
}

void load(const fs::path& file, const ImportOptions& options = {}) {
    Warnings warnings;
    const Scene scene = load_scene(file, options, warnings);
    check_scene(scene);
    if (renders_scenes) check_render(scene);
}

void read_gltf(std::string_view input) {
    const fs::path file = as_file(input.starts_with("glTF") ? "input.glb" : "input.gltf", input);
    load(file);
    if (input.find("animations") != std::string_view::npos) load(file, {.frame_time = 0.4});
}

/// Through a model that uses each of its materials.
void read_mtl(std::string_view input) {
    Warnings warnings;
    std::string model = "mtllib library.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
    for (const obj::MtlMaterial& material : obj::read_mtl(as_file("library.mtl", input), warnings)) {
        model += "usemtl " + material.name + "\nf 1/1 2/2 3/3\n";
    }
    load(as_file("model.obj", model));
}

/// pbrt's spectrum files and Mitsuba's differ a little, so each has its reader.
void read_spectrum(std::string_view input) {
    as_file("input.spd", input);
    test::error_from([] {
        load(as_file("spectrum.pbrt", R"(WorldBegin Material "conductor" "spectrum eta" "input.spd" Shape "sphere"
                                         LightSource "point" "spectrum I" "input.spd")"));
    });
    load(as_file("spectrum.xml", R"(<scene version="3.0.0"><shape type="sphere"><emitter type="area">
                                    <spectrum name="radiance" filename="input.spd"/></emitter></shape></scene>)"));
}

void read_ledger(std::string_view input) {
    const Job job{.outputs = {as_file("frame.png", "any bytes")}};
    as_file(".frame.png.frames", input);
    Ledger(job.outputs.front()).record(job);
    require(Ledger(job.outputs.front()).has_finished(job), "a frame that is recorded is remembered");
}

void read_serialized(std::string_view input) {
    for (const uint32_t index : {0U, 1U}) {
        test::error_from([&] { check_mesh(mitsuba::read_serialized_mesh(input, index, "input")); });
    }
}

void read_curves(std::string_view input) {
    as_file("input.curves", input);
    load(as_file("curves.xml",
                 R"(<scene version="3.0.0"><shape type="linearcurve"><string name="filename" value="input.curves"/>
                                  </shape><shape type="bsplinecurve"><string name="filename" value="input.curves"/></shape></scene>)"));
}

/// The first two bytes are the channels and the elements.
void read_meshopt(std::string_view input) {
    if (input.size() < 2) return;
    const auto* bytes = reinterpret_cast<const unsigned char*>(input.data());
    const size_t stride = 4 * std::clamp<size_t>(bytes[0], 1, 64), count = bytes[1];
    std::vector<char> elements(count * stride);
    gltf::decode_attributes_v1(elements.data(), count, stride, bytes + 2, input.size() - 2);
    if (stride <= 8) gltf::decode_color_filter(elements.data(), count, stride);
}

void read_handover(std::string_view input) {
    Warnings warnings;
    const Scene scene = read_converted(input, as_file("input.fbx", ""), {}, warnings);
    tintype::check_scene(scene, "input");  // as load_scene would
    check_scene(scene);
}

void read_any_image(std::string_view input) {
    const auto is_whole = [](const auto& raster) {
        return raster.size.x > 0 && std::ssize(raster.pixels) == int64_t{raster.size.x} * raster.size.y;
    };
    require(std::visit(is_whole, decode_image(input, "input")), "an image has all its pixels");
}

void read_exr(std::string_view input) {
    const fs::path file = as_file("input.exr", input);
    test::error_from([&] { read_picture(file); });
    if (!read_checkpoint_header(file)) return;
    const Checkpoint saved = read_checkpoint(file);

    const fs::path copy = file.parent_path() / "copy.exr";
    save(copy, saved.accumulation, saved.recipe, {.quick = true});
    require(test::error_from([&] { read_checkpoint(copy); }) == "no error", "what was read can be saved and read");
}

void read_settings(std::string_view input) {
    const bool is_old = input.starts_with("tintype-viewer");
    const fs::path file = as_file(is_old ? "viewer.txt" : "viewer.toml", input).replace_extension(".toml");
    if (is_old) fs::remove(file);
    const auto count = [](const viewer::Preferences& kept) {
        size_t bookmarks = 0;
        for (const auto& [scene, cameras] : kept.bookmarks) bookmarks += cameras.size();
        return bookmarks;
    };
    const viewer::Preferences written =
        viewer::change_preferences(file, [](viewer::Preferences& settings) { add_recent(settings, "scene.toml"); });
    const viewer::Preferences read = viewer::read_preferences(file);
    require(read.recent == written.recent && count(read) == count(written), "settings survive being written");
}

void read_arguments(std::string_view input) {
    std::istringstream words{std::string(input)};
    cli::parse_arguments({std::istream_iterator<std::string>(words), {}}, cli::tintype_syntax);
}

constexpr std::array targets{
    FuzzTarget{"obj", [](std::string_view input) { load(as_file("input.obj", input)); }, mutate_text},
    FuzzTarget{"mtl", read_mtl, mutate_text},
    FuzzTarget{"ply", [](std::string_view input) { load(as_file("input.ply", input)); }, mutate_text},
    FuzzTarget{"off", [](std::string_view input) { load(as_file("input.off", input)); }, mutate_text},
    FuzzTarget{"stl", [](std::string_view input) { load(as_file("input.stl", input)); }, mutate_text},
    FuzzTarget{"toml", [](std::string_view input) { load(as_file("input.toml", input)); }, mutate_text},
    FuzzTarget{"gltf", read_gltf, mutate_gltf},
    FuzzTarget{"pbrt", [](std::string_view input) { load(as_file("input.pbrt", input)); }, mutate_text},
    FuzzTarget{"mitsuba", [](std::string_view input) { load(as_file("input.xml", input)); }, mutate_text},
    FuzzTarget{"serialized", read_serialized, mutate_serialized},
    FuzzTarget{"spd", read_spectrum, mutate_text},
    FuzzTarget{"image", read_any_image, mutate_text},
    FuzzTarget{"ktx2", read_any_image, mutate_bytes},
    FuzzTarget{"dds", read_any_image, mutate_bytes},
    FuzzTarget{"meshopt", read_meshopt, mutate_bytes},
    FuzzTarget{"curves", read_curves, mutate_text},
    FuzzTarget{"zip", [](std::string_view input) { load(as_file("input.zip", input)); }, mutate_bytes},
    FuzzTarget{"3mf", [](std::string_view input) { load(as_file("input.3mf", input)); }, mutate_bytes},
    FuzzTarget{"fbx", [](std::string_view input) { survey_fbx(input); }, mutate_bytes},
    FuzzTarget{"handover", read_handover, mutate_text},
    FuzzTarget{"exr", read_exr, mutate_bytes},
    FuzzTarget{"ledger", read_ledger, mutate_text},
    FuzzTarget{"settings", read_settings, mutate_text},
    FuzzTarget{"arguments", read_arguments, mutate_text},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return targets; }

void render_accepted_scenes() { renders_scenes = true; }

}  // namespace tintype::fuzz
