#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/files.h"
#include "core/platform/memory.h"
#include "core/text.h"
#include "import/formats.h"
#include "import/image_pool.h"
#include "import/toml/base.h"
#include "import/toml/lights.h"
#include "import/toml/model.h"
#include "import/toml/parse.h"
#include "import/toml/shapes.h"
#include "import/toml/view.h"
#include "scene/environments.h"

namespace tintype {
namespace native {
namespace {

constexpr size_t max_depth = 16, max_scene_files = 1000, max_placed_items = 4'000'000;

/// What a scene shares with the scenes that it places.
struct Nesting {
    std::vector<fs::path> open_files;
    size_t files_read = 0, items_placed = 0;
    ImagePool images{};
};

fs::path identity_of(const fs::path& file) {
    std::error_code ignored;
    return fs::weakly_canonical(file, ignored);
}

/// By the rule that import_scene follows, for which ".toml" is a whole name too.
bool ends_with(const fs::path& file, std::string_view ending) { return lower_case(file.string()).ends_with(ending); }

/// Placements with one key share a reading of their file: its identity, then the variant, the clip, the time and the
/// size of points.
using ModelKey = std::tuple<fs::path, std::string, std::string, std::optional<double>, std::optional<double>>;

/// A [[model]] table.
struct ModelUse {
    const Value* name;
    fs::path file;
    ImportOptions options;
    bool follows_time;  // the scene's, for want of its own
    ModelKey key;
    Placement placement;
};

/// Calls `read(table, "key N")` for each table of [[key]].
template <class Read>
void for_each_table(const Value* tables, const Read& read) {
    if (tables == nullptr) return;
    int number = 0;
    for (const Value& table : tables->one_or_more()) read(table, fmt::format("{} {}", tables->key, ++number));
}

class SceneReader {
public:
    /// The outermost scene will hold at least `copies` of this one.
    SceneReader(const fs::path& file, ImportOptions options, double copies, Nesting& nesting, Warnings& warnings)
        : folder_(file.parent_path()),
          options_(std::move(options)),
          copies_(copies),
          nesting_(nesting),
          warnings_(warnings),
          scene_{.sources = {file}},
          images_(scene_, warnings),
          shared_images_(scene_),
          materials_(scene_, TextureReader(scene_, images_, folder_)) {}

    Scene read(std::string_view text) && {
        const Value root = parse(text, scene_.sources.front().string());
        Table table(root, "the scene");
        check_version(table.find("version"));
        if (table.find("base") != nullptr) {
            const auto load = [&](const Value& name, const ImportOptions& options) { return base_of(name, options); };
            const fs::path file = scene_.sources.front();  // a copy, since finding the base adds to the list
            const auto read_additions = [&](const Value& tables, const ImportOptions& options) {
                Nesting apart{.open_files = nesting_.open_files,
                              .files_read = nesting_.files_read,
                              .items_placed = nesting_.items_placed,
                              .images = ImagePool(ImagePool::Sharing::apart)};
                Scene content =
                    SceneReader(file, options, copies_, apart, warnings_).read_tables(Table(tables, "the scene"));
                nesting_.files_read = apart.files_read;
                return content;
            };
            return read_edited_scene(table, text, file, options_, load, read_additions, warnings_);
        }
        if (const auto edits = std::ranges::find(root.children, "edit", &Value::key); edits != root.children.end()) {
            throw edits->error("there is no scene to edit", "name it at the top: base = \"FILE\"");
        }
        return std::move(*this).read_tables(std::move(table));
    }

    Scene read_tables(Table table) && {
        const Value *cameras = table.find("camera"), *render = table.find("render");
        const Value *environment = table.find("environment"), *lights = table.find("light");
        const Value *materials = table.find("material"), *media = table.find("medium"), *models = table.find("model");
        for (const std::string_view shape : shape_names) table.find(shape);
        table.finish();  // first, or a misspelt [material] would be reported as a missing material

        scene_.cameras = read_cameras(cameras);
        if (render != nullptr) read_render_settings(*render, scene_);
        for_each_table(lights, [&](auto& value, const auto& name) { add_light(value, name, scene_); });
        if (materials != nullptr) materials_.define_materials(*materials);
        if (media != nullptr) materials_.define_media(*media);

        Shapes shapes(scene_, materials_);
        for (size_t kind = 0; kind < shape_names.size(); ++kind) {
            for_each_table(table.find(shape_names[kind]), [&](auto& value, const auto& name) {
                shapes.add_shape(static_cast<Shape>(kind), value, name);
            });
        }
        std::vector<ModelUse> uses;
        for_each_table(models, [&](auto& value, const auto& /*name*/) { uses.push_back(read_use(value)); });
        images_.finish();
        shared_images_.give_up_own();
        place_models(uses);
        shared_images_.borrow_all();
        if (environment != nullptr) add_environment(*environment, folder_, scene_, warnings_);
        drop_repeated_sources(scene_);
        return std::move(scene_);
    }

private:
    ModelUse read_use(const Value& value) {
        Table table(value, "a model");
        const Value& name = table.require("file");
        Placement placement{.name = table.text("name", fs::path(name.text()).stem().string()),
                            .where = value.where,
                            .to_world = read_placement(table)};
        if (const Value* material = table.find("material")) {
            placement.material = materials_.material(*material, placement.name);
        }
        if (const Value* medium = table.find("medium")) {
            placement.medium = materials_.medium(*medium, placement.name);
            if (!placement.material) placement.material = materials_.invisible();
        }
        ImportOptions options{.frame_time = options_.frame_time,
                              .variant = table.text("variant", options_.variant),
                              .animation = table.text("animation", options_.animation)};
        const Value* own_time = table.find("frame_time");
        if (own_time != nullptr) options.frame_time = own_time->number(not_negative);
        const Value* point_size = table.find("point_size");
        table.finish();

        const fs::path file = locate(name, "model");
        if (!may_be_animated(file)) options = {};
        options.defines = options_.defines;
        options.point_size = point_size != nullptr ? point_size->number(point_widths) : options_.point_size;
        ModelKey key{identity_of(file), options.variant, options.animation, options.frame_time, options.point_size};
        return {&name, file, std::move(options), own_time == nullptr, std::move(key), std::move(placement)};
    }

    /// Counts everything first, so that a scene that is too large is refused before it takes the memory.
    void place_models(const std::vector<ModelUse>& uses) {
        for (const ModelUse& use : uses) {
            if (placements_[use.key]++ == 0) ++readings_[std::get<fs::path>(use.key)];
        }
        size_t items = 0;
        for (const ModelUse& use : uses) {
            const Model& model = model_of(use);
            if (use.follows_time) {
                scene_.animation_seconds = std::max(scene_.animation_seconds, model.animation_seconds());
            }
            const size_t added = model.items_in(use.placement);
            items += added;
            nesting_.items_placed += added;
            if (std::max<double>(nesting_.items_placed, copies_ * items) <= max_placed_items) continue;
            throw Error({use.placement.where,
                         fmt::format("the scene grows beyond {} objects, lights and materials", max_placed_items),
                         "place fewer copies, or join the model's parts"});
        }
        for (const ModelUse& use : uses) model_of(use).place(use.placement);
    }

    /// Expects each of a file's poses and variants to be as large as the first.
    void reserve_memory(const ModelUse& use, const Scene& source) {
        model_bytes_ += stored_bytes(source) * std::exchange(readings_[std::get<fs::path>(use.key)], 0);
        const uint64_t bytes = model_bytes_ + ImagePool::current()->bytes();
        if (fits_in_memory(bytes)) return;
        throw use.name->error(fmt::format("the scene's models would take {}, and there is {} of memory",
                                          format_bytes(bytes), format_bytes(memory_limit_bytes())),
                              "place fewer files, poses or variants");
    }

    Model& model_of(const ModelUse& use) {
        if (const auto known = models_.find(use.key); known != models_.end()) return known->second;

        const Value& name = *use.name;
        Scene source = read_any(use.file, name, use.options, copies_ * placements_[use.key]);
        const std::vector<ImageId> images = shared_images_.adopt(source);
        reserve_memory(use, source);
        if (source.environment) {
            warnings_.add({name.where, fmt::format("the environment of \"{}\" is left out", name.string), ""});
            remove_environment(source);
        }
        return models_.try_emplace(use.key, std::move(source), images, scene_).first->second;
    }

    Scene base_of(const Value& name, const ImportOptions& options) {
        const fs::path file = locate(name, "base");
        Scene base = read_any(file, name, options, copies_);
        make_ready(base, file, options, warnings_);
        return base;
    }

    fs::path locate(const Value& name, std::string_view role) {
        if (const auto file = locate_source(scene_, folder_, name.text(), name.where, warnings_)) return *file;
        throw name.error(fmt::format("the {} \"{}\" is missing", role, name.string),
                         "give its path from the scene's folder");
    }

    Scene read_any(const fs::path& file, const Value& name, const ImportOptions& options, double copies) {
        if (!ends_with(file, ".toml")) return import_scene(file, options, warnings_);
        if (std::ranges::count(nesting_.open_files, identity_of(file)) > 0) {
            throw name.error(fmt::format("\"{}\" is placed inside itself", name.string),
                             name.key == "base" ? "name another base" : "remove this model");
        }
        if (nesting_.open_files.size() >= max_depth || ++nesting_.files_read > max_scene_files) {
            throw name.error(
                fmt::format("scenes are placed more than {} deep or {} in all", max_depth, max_scene_files),
                "join some of the files");
        }
        nesting_.open_files.push_back(identity_of(file));
        Scene nested = SceneReader(file, options, copies, nesting_, warnings_).read(read_text_file(file));
        nesting_.open_files.pop_back();
        return nested;
    }

    fs::path folder_;
    ImportOptions options_;
    double copies_;
    Nesting& nesting_;
    Warnings& warnings_;
    Scene scene_;
    ImageLoader images_;
    SharedImages shared_images_;
    Materials materials_;
    std::map<ModelKey, Model> models_;
    std::map<ModelKey, size_t> placements_;
    std::map<fs::path, size_t> readings_;  // of each file that has not been read yet
    uint64_t model_bytes_ = 0;
};

}  // namespace

Scene read_content(const Value& root, const ImportOptions& options, Warnings& warnings) {
    Nesting nesting{.images = ImagePool(ImagePool::Sharing::apart)};
    return SceneReader("the additions", options, 1, nesting, warnings).read_tables(Table(root, "the additions"));
}

}  // namespace native

Scene import_toml(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    native::Nesting nesting{.open_files = {native::identity_of(file)}};
    return native::SceneReader(file, options, 1, nesting, warnings).read(read_text_file(file));
}

Scene import_toml_text(std::string_view text, const fs::path& name, Warnings& warnings) {
    native::Nesting nesting;
    Scene scene = native::SceneReader(name, {}, 1, nesting, warnings).read(text);
    scene.sources.erase(scene.sources.begin());
    return scene;
}

}  // namespace tintype
