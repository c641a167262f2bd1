#include <fmt/core.h>

#include <cmath>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/time_tracer.h"
#include "core/text.h"
#include "denoise/denoiser.h"
#include "import/converted/converters.h"
#include "render/choose_tracer.h"
#include "scene/standard_materials.h"
#include "session/session.h"
#include "viewer/viewer.h"

namespace tintype::cli {
namespace {

enum class Verdict { works, absent, broken };

void print_check(Verdict verdict, std::string_view subject, std::string_view finding, std::string_view remedy = "") {
    const char* mark = verdict == Verdict::works ? "ok" : verdict == Verdict::absent ? "no" : "FAIL";
    print_result(fmt::format("{:<6}{:<9}{}", mark, subject, printable(finding)));
    if (!remedy.empty()) print_result(fmt::format("{:<15}fix: {}", "", printable(remedy)));
}

/// A convex matte surface under a sky of 1 is exactly as bright as its albedo. Throws Error if `device` disagrees.
void render_furnace(const DeviceInfo& device) {
    constexpr float albedo = 0.5f, tolerance = 0.025f;
    Scene scene{.environment = Environment{}};
    const MaterialId grey = add(scene.materials, {.lobes = matte_lobes(albedo)});
    add(scene.objects, {.mesh = unit_sphere, .material = grey});

    const RenderSettings close_up{.camera = {.eye = {0, 0, 3}, .fov_degrees = 10}, .resolution = {16, 16}};
    const FloatImage image = average(render(scene, close_up, 64, device));
    double mean = 0;
    for (const glm::vec4& pixel : image.pixels) mean += pixel.g / static_cast<double>(image.pixels.size());
    if (std::abs(mean - albedo) < tolerance) return;
    throw Error({"", fmt::format("a test render gave {:.3g} in place of {}", mean, albedo),
                 "run scripts/test to find out more"});
}

bool check_device(const DeviceInfo& device) {
    std::string description = fmt::format("{}, {}", device.name, format_bytes(device.memory_bytes));
    if (device.cuda_index) description += fmt::format(", sm_{}", device.compute_capability);
    try {
        render_furnace(device);
    } catch (const Error& error) {
        print_check(Verdict::broken, device.id(), description + ": " + error.problem().cause, error.problem().fix);
        return false;
    }
    print_check(Verdict::works, device.id(), description + ": a test render is right");
    return true;
}

void check_cuda(const CudaSupport& cuda) {
    if (cuda.built_in) print_check(Verdict::works, "CUDA", "built with version " + cuda.runtime_version);
    if (!cuda.driver_version.empty()) print_check(Verdict::works, "Driver", "supports CUDA " + cuda.driver_version);
    for (const Problem& gpu : cuda.unusable_gpus) print_check(Verdict::absent, gpu.where, gpu.cause, gpu.fix);
    if (cuda.gpus.empty() && cuda.unusable_gpus.empty()) {
        print_check(Verdict::absent, cuda.built_in ? "GPU" : "CUDA", cuda.obstacle, cuda.remedy);
    }
}

/// Returns false only if the tracer runs and is wrong. Adds each GPU that it works on to `usable`.
bool check_optix(const std::vector<DeviceInfo>& gpus, std::vector<DeviceInfo>& usable) {
    try {
        print_check(Verdict::works, "OptiX", "built with version " + optix_version());
    } catch (const Error& error) {
        print_check(Verdict::absent, "OptiX", error.problem().cause, error.problem().fix);
        return true;
    }
    bool healthy = true;
    for (const DeviceInfo& gpu : gpus) {
        if (const std::optional<Problem> absence = why_no_optix(gpu)) {
            print_check(Verdict::absent, "OptiX", gpu.id() + ": " + absence->cause, absence->fix);
            continue;
        }
        try {
            const DeviceInfo device = choose_tracer("optix", gpu);
            render_furnace(device);
            print_check(Verdict::works, "OptiX",
                        fmt::format("a test render is right; {} has {}RT cores, and --tracer auto takes {}", gpu.id(),
                                    has_rt_cores(gpu) ? "" : "no ", choose_tracer("auto", gpu).tracer()));
            usable.push_back(device);
        } catch (const Error& error) {
            print_check(Verdict::broken, "OptiX", gpu.id() + ": " + error.problem().cause, error.problem().fix);
            healthy = false;
        }
    }
    return healthy;
}

bool check_speed(const DeviceInfo& device) {
    const std::string subject = fmt::format("{}, --tracer {}: ", device.id(), device.tracer());
    try {
        const TracerSpeed speed = time_tracer(device);
        print_check(Verdict::works, "Speed",
                    fmt::format("{}{}, {:.1f} M rays/s", subject, format_speed(speed.samples_per_second),
                                speed.rays_per_second / 1e6));
        return true;
    } catch (const Error& error) {
        print_check(Verdict::broken, "Speed", subject + error.problem().cause, error.problem().fix);
        return false;
    }
}

void check_display(const DeviceInfo& device) {
    const DisplaySupport display = probe_display(device);
    if (display.gl_version.empty()) {
        print_check(Verdict::absent, "OpenGL", display.obstacle, display.remedy);
        print_check(Verdict::absent, "Interop", "not tried without a window; `tintype render` needs neither");
        return;
    }
    print_check(Verdict::works, "OpenGL", fmt::format("{} on {}", display.gl_version, display.gl_renderer));
    if (display.interop) {
        print_check(Verdict::works, "Interop", device.id() + " writes straight into OpenGL's pixel buffer");
    } else if (device.cuda_index) {
        print_check(Verdict::absent, "Interop", display.obstacle + "; the viewer will copy its pixels", display.remedy);
    } else {
        print_check(Verdict::absent, "Interop", "not needed when the CPU renders");
    }
}

void check_denoiser() {
    if (const std::optional<Problem> absence = why_no_denoiser()) {
        print_check(Verdict::absent, "Denoiser", absence->cause, absence->fix);
        return;
    }
    try {
        Denoiser denoiser;
        denoiser.denoise(FloatImage({16, 16}, glm::vec4(1)), {}, {});
        print_check(Verdict::works, "Denoiser", denoiser.description());
    } catch (const Error& error) {
        print_check(Verdict::absent, "Denoiser", error.problem().cause, error.problem().fix);
    }
}

void check_converters() {
    for (const Converter& converter : converters()) {
        if (const std::optional<Problem> absence = why_not(converter)) {
            print_check(Verdict::absent, "Formats", absence->cause, absence->fix);
        } else {
            print_check(Verdict::works, "Formats", fmt::format("{}, through {}", converter.formats, converter.library));
        }
    }
}

}  // namespace

int doctor_command(const Options& options) {
    print_result("tintype " TINTYPE_VERSION);
    bool healthy = check_device(cpu_device());

    const CudaSupport cuda = query_cuda();
    check_cuda(cuda);
    for (const DeviceInfo& gpu : cuda.gpus) healthy = check_device(gpu) && healthy;
    std::vector<DeviceInfo> tracers = cuda.gpus.empty() ? std::vector{cpu_device()} : cuda.gpus;
    if (cuda.built_in) healthy = check_optix(cuda.gpus, tracers) && healthy;

    check_display(choose_device("auto"));
    check_denoiser();
    check_converters();
    if (options.speed) {
        for (const DeviceInfo& device : tracers) healthy = check_speed(device) && healthy;
    }
    return healthy ? exit_done : exit_failure;
}

}  // namespace tintype::cli
