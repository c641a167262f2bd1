#pragma once

#include <memory>

#include "cli/options.h"
#include "cli/reports.h"
#include "frames/job.h"
#include "viewer/viewer.h"

// The steps of `render`, which sequences and the MPI program share.

namespace tintype::cli {

struct PreparedRender {
    OpenedScene opened;
    Job job;
    RenderReport report;  // as far as it is known before rendering
};

/// Checks the outputs, loads the scene and any saved render, and prints the warnings. Throws Error.
PreparedRender prepare_render(const Options& options, const Device& device);

/// Builds a Renderer that has been restarted with the opened settings. Throws an Error that names the scene.
std::unique_ptr<Renderer> start_renderer(const OpenedScene& opened, const Device& device);

// Each renders, saves and says how it went, and returns the exit code.
int render_image(Engine& engine, PreparedRender prepared, const Options& options);
int render_sequence(PreparedRender prepared, const Options& options);

}  // namespace tintype::cli
