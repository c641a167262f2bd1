#include "checkpoint/file.h"
#include "core/platform/process.h"
#include "live/live_renderer.h"
#include "python/bindings.h"
#include "render/choose_tracer.h"
#include "viewer/viewer.h"

namespace tintype::python {
namespace {

/// A layer of some views, one after another.
struct Packed {
    std::shared_ptr<Device> device;
    Buffer<uint32_t> words;
    glm::ivec2 size;
    size_t components;
    bool is_whole;

    size_t words_of_a_view() const { return components * size.x * size.y; }

    std::vector<size_t> shape() const {
        std::vector<size_t> sides{static_cast<size_t>(size.y), static_cast<size_t>(size.x)};
        if (components > 1) sides.push_back(components);
        return sides;
    }

    /// `data` is a view's, and lives as long as `owner`.
    template <class Framework>
    nb::ndarray<Framework> array(uint32_t* data, nb::handle owner, std::optional<int> cuda_index) const {
        const std::vector<size_t> sides = shape();
        return {data,
                sides.size(),
                sides.data(),
                owner,
                nullptr,
                is_whole ? nb::dtype<int32_t>() : nb::dtype<float>(),
                cuda_index ? nb::device::cuda::value : nb::device::cpu::value,
                cuda_index.value_or(0)};
    }

    uint32_t* start_of(uint32_t view) const {
        if (view >= words.size() / words_of_a_view()) throw nb::index_error();
        return words.data() + view * words_of_a_view();
    }
};

/// Gives the vector to Python.
template <class Item>
std::pair<Item*, nb::capsule> owned(std::vector<Item> items) {
    auto* kept = new std::vector<Item>(std::move(items));
    return {kept->data(),
            nb::capsule(kept, [](void* pointer) noexcept { delete static_cast<std::vector<Item>*>(pointer); })};
}

Packed pack(const LiveFilms& films, std::string_view name, uint32_t first_view, uint32_t count) {
    const FilmSnapshot& snapshot = *films.snapshot;
    const Accumulation first = snapshot.describe(first_view);
    const auto [layer, light_group] = choose_layer(name, films.recipe.layers, first.legend);
    if (!snapshot.layers().has(sum_of(layer)) || count > snapshot.views() - first_view) throw nb::index_error();
    return {snapshot.device(), snapshot.pack(layer, light_group, first_view, count), first.settings.resolution,
            info_of(layer).components, info_of(layer).is_whole};
}

RenderOrder order_of(const SettingTexts& settings, const std::vector<std::string>& layers) {
    RenderOrder order{choices_from(settings)};
    for (const std::string& name : layers) {
        if (name != "color") order.layers.merge(layers_named(name));
    }
    return order;
}

std::pair<DeviceInfo, std::vector<std::string>> find_device(const std::string& device, const std::string& tracer) {
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& line) { warnings.push_back(line); };
    DeviceInfo found = choose_tracer(tracer, choose_device(device, warn), warn);
    return {std::move(found), as_text(warnings)};
}

std::pair<DeviceInfo, std::vector<std::string>> device_used(const LiveRenderer& renderer, const DeviceInfo& chosen) {
    std::vector<std::string> warnings;
    warn_of_other_tracer(chosen, renderer.device(), [&](const std::string& line) { warnings.push_back(line); });
    return {renderer.device(), warnings};
}

void view(OpenedScene& opened, const Camera& camera, const RenderOrder& order, const DeviceInfo& device) {
    if (!has_display())
        throw Error({"", "there is no display to open a window on", "render a film, and save or show that"});
    opened.settings = order.settings.over({opened.settings});
    opened.settings.camera = camera;
    opened.settings.resolution = camera.resolution.value();
    choose_development(opened.recipe, {.settings = order.settings});
    const auto load = [](const fs::path& file) {
        return open_scene(lower_extension(file) == ".exr" ? OpenRequest{.resume = file} : OpenRequest{.scene = file});
    };
    SignalWatch signals;
    run_viewer(std::move(opened),
               {.device = device,
                .resolution = order.settings.has(&Settings::resolution) ? camera.resolution : std::nullopt,
                .limits = *order.settings,
                .exposure_given = order.settings.has(&Settings::exposure),
                .load = load,
                .interrupted = [&] { return signals.is_interrupted(); },
                .preferences = default_preferences_file()});
    signals.finish();
}

void bind_films(nb::module_& module) {
    nb::class_<Packed>(module, "Packed")
        .def_prop_ro("shape", &Packed::shape)
        .def_ro("is_whole", &Packed::is_whole)
        .def("on_device",
             [](nb::pointer_and_handle<Packed> packed, uint32_t view, std::optional<int> cuda_index) {
                 return packed.p->array<nb::array_api>(packed.p->start_of(view), packed.h, cuda_index);
             })
        .def("on_host", [](nb::pointer_and_handle<Packed> given, uint32_t view) {
            const Packed& packed = *given.p;
            if (packed.device->is_host()) return packed.array<nb::numpy>(packed.start_of(view), given.h, std::nullopt);
            const auto [copy, owner] = owned(std::vector<uint32_t>(packed.words_of_a_view()));
            packed.device->copy(copy, packed.start_of(view), packed.words_of_a_view() * sizeof(uint32_t));
            return packed.array<nb::numpy>(copy, owner, std::nullopt);
        });

    const auto legend = [](const LiveFilms& films) { return films.snapshot->describe(0).legend; };
    nb::class_<LiveFilms>(module, "Films")
        .def_prop_ro("count", [](const LiveFilms& films) { return films.snapshot->views(); })
        .def_prop_ro("samples", [](const LiveFilms& films) { return films.snapshot->describe(0).samples; })
        .def_prop_ro("has_guides",
                     [](const LiveFilms& films) { return films.snapshot->layers().has(FilmSum::surface); })
        .def("camera",
             [](const LiveFilms& films, uint32_t view) {
                 RenderSettings settings = films.snapshot->describe(view).settings;
                 settings.camera.resolution = settings.resolution;
                 return settings.camera;
             })
        .def("posed_camera",
             [](const LiveFilms& films, uint32_t view) {
                 return PosedCamera{films.snapshot->describe(view).settings.camera, films.pose};
             })
        .def("layers",
             [](const LiveFilms& films) {
                 std::vector<std::string_view> names;
                 names.reserve(films.recipe.layers.size());
                 for (const FilmLayer layer : films.recipe.layers) names.push_back(info_of(layer).name);
                 return names;
             })
        .def("object_names", [=](const LiveFilms& films) { return labels_by_id(legend(films).objects, "Object"); })
        .def("material_names",
             [=](const LiveFilms& films) { return labels_by_id(legend(films).materials, "Material"); })
        .def("light_groups", [=](const LiveFilms& films) { return labels_of(legend(films).light_groups, "group"); })
        .def("pack", pack, WithoutGil())
        .def(
            "noise",
            [](const LiveFilms& films, uint32_t view) {
                const std::optional<Noise> noise = noise_of(films.snapshot->download(view));
                return noise ? std::optional(noise->percent) : std::nullopt;
            },
            WithoutGil())
        .def(
            "checkpoint",
            [](const LiveFilms& films, uint32_t view) {
                return Checkpoint{films.recipe, films.snapshot->download(view)};
            },
            WithoutGil())
        .def(
            "save",
            [](const LiveFilms& films, uint32_t view, const fs::path& file, const SettingTexts& look, bool overwrite) {
                return as_text(films.save(view, file, choices_from(look), overwrite));
            },
            WithoutGil())
        .def("denoise", [](const LiveFilms& films, uint32_t view) {
            FloatImage image;
            {
                const nb::gil_scoped_release released;
                image = films.denoise(view);
            }
            const auto [pixels, owner] = owned(std::move(image.pixels));
            return nb::ndarray<nb::numpy, float>(
                pixels, {static_cast<size_t>(image.size.y), static_cast<size_t>(image.size.x), 4}, owner);
        });
}

}  // namespace

void bind_rendering(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "Device")
        .def_prop_ro("id", &DeviceInfo::id)
        .def_ro("name", &DeviceInfo::name)
        .def_ro("cuda_index", &DeviceInfo::cuda_index);
    module.def("find_device", find_device, WithoutGil());
    nb::class_<RenderOrder>(module, "Order")
        .def(nb::new_(&order_of))
        .def_prop_ro("has_motion", [](const RenderOrder& order) { return order.layers.contains(FilmLayer::motion); });
    nb::class_<PosedCamera>(module, "PosedCamera").def(nb::new_([](const Camera& camera) {
        return PosedCamera{camera};
    }));
    const nb::class_<Checkpoint> opaque(module, "Checkpoint");
    module.def("read_checkpoint", read_checkpoint, WithoutGil());
    bind_films(module);

    nb::class_<LiveRenderer>(module, "Renderer")
        .def(nb::init<LiveScene&, const DeviceInfo&>(), WithoutGil())
        .def("device_used", &device_used)
        .def("follow", &LiveRenderer::follow, WithoutGil())
        .def(
            "start",
            [](LiveRenderer& renderer, const std::vector<Camera>& cameras, const RenderOrder& order,
               const std::vector<PosedCamera>& motion_to) { return renderer.start(cameras, order, motion_to); },
            WithoutGil())
        .def("resume", &LiveRenderer::resume, WithoutGil())
        .def(
            "advance",
            [](LiveRenderer& renderer) {
                SignalWatch signals;
                const bool is_finished = renderer.advance([&] { return signals.is_interrupted(); });
                signals.finish();
                return is_finished;
            },
            WithoutGil())
        .def("fraction", &LiveRenderer::fraction)
        .def("misses_light", [](const LiveRenderer& renderer) { return renderer.progress().misses_light; })
        .def("films", &LiveRenderer::films, WithoutGil());

    nb::class_<OpenedScene>(module, "OpenedScene").def(nb::new_([](LiveScene& scene) { return scene.open(); }));
    module.def("view", view, WithoutGil());
}

}  // namespace tintype::python
