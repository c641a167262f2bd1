#pragma once

#include <array>
#include <cstdint>

#include "mpi/world.h"
#include "render/renderer.h"

// What every rank does when rank 0 says so, rank 0 among them.

namespace tintype::mpi {

struct Order {
    enum class Kind : uint32_t { finish, render, hand_in };

    Kind kind = Kind::finish;
    uint32_t first = 0, count = 0;  // the samples to render
};

/// What a rank did in one round.
struct RoundReport {
    Progress done;
    int signal = 0;                   // that cut it short
    std::array<char, 512> failure{};  // or what did; empty if nothing failed
};

/// Adds `count` passes, numbered from `first`, to the renderer's film. A signal or a failure ends it early.
RoundReport render_share(Renderer& renderer, uint32_t first, uint32_t count);

/// Adds up the films of all ranks, in pairs, so that it takes log2 of their number steps. Only rank 0 gets the sum. A
/// failure ends the job, since the others would wait for ever.
Accumulation add_up_films(const World& world, const Renderer& renderer);

/// Follows rank 0's orders until it says to finish. `renderer` has been restarted with `settings` and `layers`.
void serve(const World& world, Renderer& renderer, const RenderSettings& settings, const FilmLayers& layers);

}  // namespace tintype::mpi
