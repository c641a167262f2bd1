#include "denoise/denoiser.h"

#include <fmt/core.h>

#include <array>
#include <glm/vec3.hpp>

#include "backend/cuda_device.h"
#include "denoise/oidn.h"

namespace tintype {
namespace {

struct Release {
    void operator()(oidn::Device* device) const { oidn::library().release_device(device); }
    void operator()(oidn::Buffer* buffer) const { oidn::library().release_buffer(buffer); }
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

size_t bytes_of(const FloatImage& image) { return image.pixels.size() * sizeof(glm::vec4); }

constexpr std::array<const char*, 3> input_names{"color", "albedo", "normal"};

/// A filter for images of one size, with the memory that it reads and writes.
struct Network {
    glm::ivec2 size{0};
    std::vector<Owned<oidn::Buffer>> inputs;  // the first so many of `input_names`
    Owned<oidn::Buffer> output;
    Owned<oidn::Filter> filter;
};

Network make_network(oidn::Device* device, const FloatImage& color, size_t inputs, int quality) {
    const oidn::Library& api = oidn::library();
    Network network{.size = color.size, .filter = Owned<oidn::Filter>(api.new_filter(device, "RT"))};
    check(device);
    const auto attach = [&](const char* name) {
        Owned<oidn::Buffer> buffer(api.new_buffer(device, bytes_of(color), oidn::device_storage));
        check(device);
        api.set_filter_image(network.filter.get(), name, buffer.get(), oidn::three_floats, color.size.x, color.size.y,
                             0, sizeof(glm::vec4), 0);
        return buffer;
    };
    for (size_t i = 0; i < inputs; ++i) network.inputs.push_back(attach(input_names[i]));
    network.output = attach("output");
    api.set_filter_bool(network.filter.get(), "hdr", true);
    api.set_filter_int(network.filter.get(), "quality", quality);
    api.commit_filter(network.filter.get());
    check(device);
    return network;
}

/// The network would leave a faint haze where there is nothing, and it knows no alpha.
void restore_coverage(FloatImage& denoised, const FloatImage& color) {
    for (size_t i = 0; i < color.pixels.size(); ++i) {
        const glm::vec4 before = color.pixels[i];
        denoised.pixels[i] = before == glm::vec4(0) ? before : glm::vec4(glm::vec3(denoised.pixels[i]), before.a);
    }
}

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
    Network network;  // last, so it is released before its device
};

Denoiser::Denoiser(const DenoiserOptions& options) : state_(std::make_unique<State>()) {
    const oidn::Library& api = oidn::library();
    state_->device = start_on_gpu(options.cuda_device, state_->stream);
    const std::string place = state_->device ? fmt::format("cuda:{}", options.cuda_device) : "the CPU";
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

std::optional<FloatImage> Denoiser::denoise(const FloatImage& color, const FloatImage& albedo, const FloatImage& normal,
                                            const std::function<bool()>& cancelled) {
    const std::array images{&color, &albedo, &normal};
    const size_t inputs = !normal.pixels.empty() ? 3 : !albedo.pixels.empty() ? 2 : 1;
    for (size_t i = 0; i < inputs; ++i) {
        if (images[i]->size == color.size) continue;
        throw Error({"", fmt::format("the {} to denoise with is not of the picture's size", input_names[i]), ""});
    }
    std::function<bool()> go_on = [&] { return !(cancelled && cancelled()); };
    if (!go_on()) return std::nullopt;
    if (color.pixels.empty()) return color;

    const oidn::Library& api = oidn::library();
    Network& network = state_->network;
    if (network.size != color.size || network.inputs.size() != inputs) {
        network = {};  // first, so that two are never held
        network = make_network(state_->device.get(), color, inputs, state_->quality);
    }
    for (size_t i = 0; i < inputs; ++i) {
        api.write_buffer(network.inputs[i].get(), 0, bytes_of(color), images[i]->pixels.data());
    }
    const auto monitor = [](void* context, double /*done*/) {
        return (*static_cast<std::function<bool()>*>(context))();
    };
    api.set_filter_monitor(network.filter.get(), monitor, &go_on);
    api.execute_filter(network.filter.get());
    api.set_filter_monitor(network.filter.get(), nullptr, nullptr);
    if (!check(state_->device.get())) return std::nullopt;

    FloatImage denoised(color.size);
    api.read_buffer(network.output.get(), 0, bytes_of(color), denoised.pixels.data());
    check(state_->device.get());
    restore_coverage(denoised, color);
    return denoised;
}

std::optional<FloatImage> Denoiser::denoise(const Accumulation& accumulation, const std::function<bool()>& cancelled) {
    if (!has_layer(accumulation, FilmLayer::albedo)) return denoise(average(accumulation), {}, {}, cancelled);
    return denoise(average(accumulation), layer_image(accumulation, FilmLayer::albedo),
                   layer_image(accumulation, FilmLayer::normal), cancelled);
}

}  // namespace tintype
