#include "denoise/denoiser.h"

#include <fmt/core.h>

#include <array>

#include "backend/cuda_device.h"
#include "denoise/oidn.h"
#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

struct Release {
    void operator()(oidn::Device* device) const { oidn::library().release_device(device); }
    void operator()(oidn::Filter* filter) const { oidn::library().release_filter(filter); }
};
template <class Object>
using Owned = std::unique_ptr<Object, Release>;

/// False if the device's last work was cancelled. Throws if it failed.
bool check(oidn::Device* device) {
    const char* message = nullptr;
    const int error = oidn::library().get_device_error(device, &message);
    if (error == oidn::no_error || error == oidn::cancelled) return error == oidn::no_error;
    throw Error(
        {"", fmt::format("Open Image Denoise failed: {}", message != nullptr ? message : "no reason given"), ""});
}

Owned<oidn::Device> start(oidn::Device* created) {
    Owned<oidn::Device> device(created);
    check(created);
    oidn::library().commit_device(created);
    check(created);
    return device;
}

/// Null if the library was built without CUDA, or there is no such card, or it is too old or too full.
Owned<oidn::Device> start_on_gpu(int index, CudaStream& stream) {
    if (index < 0) return nullptr;
    try {
        stream = make_stream_beside_wavefront(index);
        CUstream_st* const handle = stream.get();
        return start(oidn::library().new_cuda_device(&index, &handle, 1));
    } catch (const Error&) {
        return nullptr;
    }
}

Owned<oidn::Device> start_on_cpu() {
    oidn::Device* const device = oidn::library().new_device(oidn::cpu_device);
    // Its threads are the renderer's too, and must not be pinned to cores.
    if (device != nullptr) oidn::library().set_device_bool(device, "setAffinity", false);
    return start(device);
}

constexpr std::array<const char*, 3> input_names{"color", "albedo", "normal"};

}  // namespace

std::optional<Problem> why_no_denoiser() {
    try {
        oidn::library();
        return std::nullopt;
    } catch (const Error& error) {
        return error.problem();
    }
}

struct Denoiser::State {
    int quality = oidn::high_quality;
    std::string description;
    CudaStream stream{nullptr, nullptr};
    Owned<oidn::Device> device;
    std::vector<DeviceImage> inputs;  // in the order of `input_names`
    std::optional<DeviceImage> output;
    size_t used_inputs = 0;
    Owned<oidn::Filter> filter;  // last, so it is released before its device and its images

    void make_filter(glm::ivec2 size, size_t count) {
        const oidn::Library& api = oidn::library();
        filter.reset();
        Owned<oidn::Filter> made(api.new_filter(device.get(), "RT"));
        check(device.get());
        const auto attach = [&](const char* name, DeviceImage& image) {
            api.set_filter_image(made.get(), name, image.resize(size), oidn::three_floats, size.x, size.y, 0,
                                 sizeof(glm::vec4), 0);
        };
        for (size_t i = 0; i < count; ++i) attach(input_names[i], inputs[i]);
        attach("output", *output);
        api.set_filter_bool(made.get(), "hdr", true);
        api.set_filter_int(made.get(), "quality", quality);
        api.commit_filter(made.get());
        check(device.get());
        filter = std::move(made);
        used_inputs = count;
    }

    /// Of the images up to the first that is empty.
    template <class Image>
    void load(std::array<const Image*, 3> images, std::array<glm::ivec2, 3> sizes) {
        const size_t count = sizes[2].x > 0 ? 3 : sizes[1].x > 0 ? 2 : 1;
        for (size_t i = 0; i < count; ++i) {
            if (sizes[i] == sizes[0]) continue;
            throw Error({"", fmt::format("the {} to denoise with is not of the picture's size", input_names[i]), ""});
        }
        if (!filter || output->size() != sizes[0] || used_inputs != count) make_filter(sizes[0], count);
        for (size_t i = 0; i < count; ++i) inputs[i].assign(*images[i]);
    }

    bool execute(const std::function<bool()>& cancelled) const {
        const oidn::Library& api = oidn::library();
        std::function<bool()> go_on = [&] { return !(cancelled && cancelled()); };
        if (!go_on()) return false;
        const auto monitor = [](void* context, double /*done*/) {
            return (*static_cast<std::function<bool()>*>(context))();
        };
        // A GPU would stop for the host after every layer, and is done too soon to be worth cancelling.
        if (output->device()->is_host()) api.set_filter_monitor(filter.get(), monitor, &go_on);
        api.execute_filter(filter.get());
        api.set_filter_monitor(filter.get(), nullptr, nullptr);
        return check(device.get());
    }

    bool run(bool has_noisy_alpha, DeviceImage& result, const std::function<bool()>& cancelled) const {
        const DeviceImage& color = inputs.front();
        Device& place = *color.device();
        if (!execute(cancelled)) return false;
        place.launch(kernel::RestoreCoverage{color.pixels(), output->pixels(), result.resize(color.size())},
                     color.pixel_count());
        if (!has_noisy_alpha) return true;

        place.launch(kernel::PaintClearness{color.pixels()}, color.pixel_count());
        if (!execute(cancelled)) return false;
        place.launch(kernel::RestoreAlpha{color.size(), color.pixels(), output->pixels(), result.pixels()},
                     color.pixel_count());
        return true;
    }

    std::optional<FloatImage> run_for_host(std::array<const FloatImage*, 3> images, bool has_noisy_alpha,
                                           const std::function<bool()>& cancelled) {
        if (images[0]->pixels.empty()) return *images[0];
        load(images, {images[0]->size, images[1]->size, images[2]->size});
        DeviceImage result(output->device());
        return run(has_noisy_alpha, result, cancelled) ? std::optional(result.download()) : std::nullopt;
    }
};

Denoiser::Denoiser(const DenoiserOptions& options) : state_(std::make_unique<State>()) {
    const oidn::Library& api = oidn::library();
    state_->device = start_on_gpu(options.cuda_device, state_->stream);
    const std::string place = state_->device ? fmt::format("cuda:{}", options.cuda_device) : "the CPU";
    const std::shared_ptr<Device> memory = state_->device ? make_cuda_device(options.cuda_device) : host_device();
    while (state_->inputs.size() < input_names.size()) state_->inputs.emplace_back(memory);
    state_->output.emplace(memory);
    if (!state_->device) state_->device = start_on_cpu();
    const int version = api.get_device_int(state_->device.get(), "version");
    constexpr int first_with_fast_quality = 20300;
    if (options.interactive)
        state_->quality = version >= first_with_fast_quality ? oidn::fast_quality : oidn::balanced_quality;
    state_->description =
        fmt::format("Open Image Denoise {}.{}.{} on {}", version / 10000, version / 100 % 100, version % 100, place);
}

Denoiser::~Denoiser() = default;

const std::string& Denoiser::description() const { return state_->description; }

const std::shared_ptr<Device>& Denoiser::device() const { return state_->output->device(); }

bool Denoiser::denoise(const NoisyImages& images, DeviceImage& result, const std::function<bool()>& cancelled) {
    state_->load<DeviceImage>({&images.color, &images.albedo, &images.normal},
                              {images.color.size(), images.albedo.size(), images.normal.size()});
    return state_->run(images.has_noisy_alpha, result, cancelled);
}

std::optional<FloatImage> Denoiser::denoise(const FloatImage& color, const FloatImage& albedo, const FloatImage& normal,
                                            const std::function<bool()>& cancelled) {
    return state_->run_for_host({&color, &albedo, &normal}, false, cancelled);
}

std::optional<FloatImage> Denoiser::denoise(const Accumulation& accumulation, const std::function<bool()>& cancelled) {
    const auto guide = [&](FilmLayer seen, FilmLayer first) {
        const FilmLayer layer = has_layer(accumulation, seen) ? seen : first;
        return has_layer(accumulation, layer) ? layer_image(accumulation, layer) : FloatImage();
    };
    const FloatImage color = foreground(accumulation), albedo = guide(FilmLayer::seen_albedo, FilmLayer::albedo),
                     normal = guide(FilmLayer::seen_normal, FilmLayer::normal);
    return state_->run_for_host({&color, &albedo, &normal}, backing_of(accumulation.settings).has_loose_light,
                                cancelled);
}

}  // namespace tintype
