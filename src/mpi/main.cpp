#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/open_scene.h"
#include "cli/render.h"
#include "core/platform.h"
#include "core/stopwatch.h"
#include "frames/film_writer.h"
#include "frames/render_digest.h"
#include "mpi/cluster.h"

namespace tintype::mpi {
namespace {

using namespace cli;

/// One rank, ready to render. Only rank 0 has a job, a report and any resumed pixels.
struct Rank {
    std::optional<Options> options;  // unset if they asked only for help
    PreparedRender prepared;
    std::unique_ptr<Renderer> renderer;
};

/// The ranks on a computer take its GPUs in turn.
Device choose_own_device(const std::string& request, const World& world) {
    if (request == "auto" || request == "cuda") {
        const std::vector<Device> gpus = query_cuda().gpus;
        if (!gpus.empty()) return gpus[world.local_rank() % gpus.size()];
    }
    return choose_device(request);
}

void get_ready(Rank& rank, const std::vector<std::string>& arguments, const World& world) {
    rank.options = parse_arguments(arguments, tintype_mpi_syntax);
    if (!rank.options) return;
    const Options& options = *rank.options;
    if (options.makes_frames()) {
        throw UsageError({"", "tintype-mpi renders one image, not a sequence", "use `tintype render` for frames"});
    }

    const Stopwatch loading;
    const Device device = choose_own_device(options.device, world);
    rank.prepared = world.leads() ? prepare_render(options, device)
                                  : PreparedRender{.opened = open_scene(options, Samples::left_on_disk)};
    if (rank.prepared.opened.settings.adaptive) {
        throw UsageError({"--adaptive", "tintype-mpi shares out whole passes, which cannot adapt",
                          "leave it out, or use `tintype render --shard`"});
    }
    rank.renderer = start_renderer(rank.prepared.opened, device);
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
                 "give every rank the same files and arguments; only --device may differ"});
}

int run(const World& world, const std::vector<std::string>& arguments) {
    if (!world.leads()) std::cout.setstate(std::ios::failbit);  // the help is printed once
    Rank rank;
    if (const int code = agree_on(world, [&] { get_ready(rank, arguments, world); }); code != exit_done) return code;
    if (!rank.options) return exit_done;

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
