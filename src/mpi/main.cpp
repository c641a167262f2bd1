#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <set>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/render.h"
#include "core/platform/signals.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "mpi/cluster.h"
#include "render/choose_tracer.h"
#include "session/film_writer.h"
#include "session/render_digest.h"

namespace tintype::mpi {
namespace {

using namespace cli;

/// One rank, ready to render. Only rank 0 has a job, a report and any resumed pixels.
struct Rank {
    std::optional<Options> options;  // unset if they asked only for help
    PreparedRender prepared;
    std::unique_ptr<Renderer> renderer;
    std::string device_warning;
};

/// The ranks on a computer take its GPUs in turn.
DeviceInfo choose_own_device(const std::string& request, const World& world, std::string& warning) {
    if (request != "auto" && request != "cuda") return choose_device(request);
    const CudaSupport cuda = query_cuda();
    const DeviceInfo first = choose_device(request, cuda, [&](const std::string& line) { warning = line; });
    return cuda.gpus.empty() ? first : cuda.gpus[world.local_rank() % cuda.gpus.size()];
}

/// Prints each once, with the first rank that has it, since a cluster's nodes tend to be alike.
void report_device_warnings(const World& world, const std::string& mine) {
    const std::vector<std::string> hosts = world.gather_text(world.host()), warnings = world.gather_text(mine);
    std::set<std::string> printed;
    for (size_t rank = 0; rank < warnings.size(); ++rank) {
        if (warnings[rank].empty() || !printed.insert(warnings[rank]).second) continue;
        const auto others = std::ranges::count(warnings, warnings[rank]) - 1;
        print_warning(fmt::format("rank {} on {}{}: {}", rank, hosts[rank],
                                  others == 0 ? "" : " and " + counted(others, "other"), warnings[rank]));
    }
}

void get_ready(Rank& rank, const std::vector<std::string>& arguments, const World& world) {
    rank.options = parse_arguments(arguments, tintype_mpi_syntax);
    if (!rank.options) return;
    const Options& options = *rank.options;
    if (options.makes_frames()) {
        throw UsageError({"", "tintype-mpi renders one image, not a sequence", "use `tintype render` for frames"});
    }

    const Stopwatch loading;
    const auto warn = [&](const std::string& line) { rank.device_warning = line; };
    const DeviceInfo device =
        choose_tracer(options.tracer, choose_own_device(options.device, world, rank.device_warning), warn);
    rank.prepared = world.leads() ? prepare_render(options, device)
                                  : PreparedRender{.opened = open_scene(options, Samples::left_on_disk)};
    if (const std::optional<ClosedRender>& closed = rank.prepared.opened.closed) throw Error(closed->reason);
    if (rank.prepared.opened.settings.adaptive) {
        throw UsageError({"--adaptive", "tintype-mpi shares out whole passes, which cannot adapt",
                          "leave it out, or use `tintype render --shard`"});
    }
    rank.renderer = start_renderer(rank.prepared.opened, device);
    warn_of_other_tracer(device, rank.renderer->device(), warn);
    rank.prepared.report.device = rank.renderer->device();
    rank.prepared.report.load_seconds = loading.seconds();
}

/// Runs `action` on every rank, and gives them all the exit code of the lowest on which it failed. Only that failure is
/// printed, since a mistake is usually the same on all of them.
int agree_on(const World& world, const std::function<void()>& action) {
    int code = exit_done;
    const std::optional<Problem> problem = problem_from([&] {
        try {
            action();
        } catch (const UsageError&) {
            code = exit_usage;
            throw;
        }
    });
    if (problem && code == exit_done) code = exit_failure;
    const std::string place = world.leads() ? "" : fmt::format("rank {} on {}: ", world.rank(), world.host());
    const std::vector<std::string> messages = world.gather_text(problem ? place + describe(*problem) : "");

    std::vector<int> codes = world.gather(code);
    if (const auto failed = std::ranges::find_if(codes, [](int each) { return each != exit_done; });
        failed != codes.end()) {
        print_error(messages[failed - codes.begin()]);
        std::ranges::fill(codes, int{*failed});
    }
    return world.scatter(codes);
}

/// Computers may have different copies of a scene, and mpirun can give ranks different arguments.
void check_all_render_the_same(const World& world, const OpenedScene& opened) {
    const std::vector<std::string> digests = world.gather_text(digest_of(opened.recipe, opened.settings));
    const auto other = std::ranges::find_if(digests, [&](const std::string& digest) { return digest != digests[0]; });
    if (other == digests.end()) return;
    throw Error({fmt::format("rank {}", other - digests.begin()), "its scene or its options differ from rank 0's",
                 "give every rank the same files and arguments; only --device and --tracer may differ"});
}

int run(const World& world, const std::vector<std::string>& arguments) {
    if (!world.leads()) std::cout.setstate(std::ios::failbit);  // the help is printed once
    Rank rank;
    if (const int code = agree_on(world, [&] { get_ready(rank, arguments, world); }); code != exit_done) return code;
    if (!rank.options) return exit_done;
    report_device_warnings(world, rank.device_warning);

    OpenedScene& opened = rank.prepared.opened;
    if (const int code = agree_on(world, [&] { check_all_render_the_same(world, opened); }); code != exit_done) {
        return code;
    }
    catch_interrupts();
    rank.prepared.report.ranks = world.gather_text(fmt::format("{} on {}", rank.renderer->device().id(), world.host()));
    if (world.leads()) {
        Cluster cluster(world, *rank.renderer);
        return render_image(cluster, std::move(rank.prepared), *rank.options);
    }
    opened.scene = {};
    serve(world, *rank.renderer, opened.settings, film_layers_for(opened.recipe));
    return exit_done;
}

}  // namespace
}  // namespace tintype::mpi

int main(int count, char** arguments) {
    const tintype::mpi::World world(count, arguments);
    return tintype::cli::exit_code_of([&] { return tintype::mpi::run(world, {arguments, arguments + count}); });
}
