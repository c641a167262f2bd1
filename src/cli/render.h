#pragma once

#include "cli/options.h"
#include "cli/render_report.h"
#include "session/job.h"

// The steps of `render`, which sequences and the MPI program share.

namespace tintype::cli {

struct PreparedRender {
    OpenedScene opened;
    Job job;
    RenderReport report;  // as far as it is known before rendering
};

/// Checks the outputs, loads the scene and any saved render, and prints the warnings. Throws Error.
PreparedRender prepare_render(const Options& options, const DeviceInfo& device);

/// On the report's device, which then has the tracer that the scene has room for. Throws Error.
std::unique_ptr<Renderer> start_reported_renderer(const OpenedScene& opened, RenderReport& report);

// Each renders, saves and says how it went, and returns the exit code.
int render_image(Engine& engine, PreparedRender prepared, const Options& options);
int render_sequence(PreparedRender prepared, const Options& options);

/// Sets when `render` stops: at the command line's limits, else the saved render's, else the scene's count. Throws
/// Error.
void choose_target(Recipe& recipe, const Scene& scene, const Options& options);

}  // namespace tintype::cli
