#pragma once

#include <array>
#include <optional>

#include "viewer/render/render_thread.h"

// What the user has chosen to see of the render, as plain data, and what follows from it. None of it changes a sample.

namespace tintype::viewer {

enum class View { picture, albedo, normal, depth, position, variance, samples, noise, exposure };

struct ViewFacts {
    const char* name;
    FilmLayer layer;
    const char* meaning;
};

/// In the order of View, which is that of the keys 1 to 9.
inline constexpr auto views = std::to_array<ViewFacts>({
    {"Picture", FilmLayer::color, "The render, with its exposure and tone map"},
    {"Albedo", FilmLayer::albedo, "How much light the first surface reflects"},
    {"Normal", FilmLayer::normal, "The shading normal: red is right, green is up and blue faces the camera"},
    {"Depth", FilmLayer::depth, "The distance along the view, in the scene's units"},
    {"Position", FilmLayer::position, "In the camera's space: red is right, green is up and blue is ahead"},
    {"Variance", FilmLayer::variance, "Of one sample, so it stays as the render converges"},
    {"Samples", FilmLayer::samples, "How many each pixel has taken"},
    {"Noise", FilmLayer::noise, "The standard error that is left, relative to the light nearby"},
    {"Exposure", FilmLayer::color, "False colour: a band for each stop from middle grey"},
});

constexpr const ViewFacts& facts_of(View view) { return views[static_cast<size_t>(view)]; }

enum class CompareMode { off, flip, wipe, error };

struct InspectionState {
    View view = View::picture;
    bool preview_filter = true;
    bool denoise = false;
    bool choosing_region = false;       // the next drag sets it
    std::optional<size_t> marked_step;  // of the path, while its row is under the cursor

    CompareMode compare = CompareMode::off;  // anything else needs a reference, and the view to be the picture
    bool flipped = false;                    // the reference is on show
    double wipe = 0.5;                       // the render is to the left of this share of the image area
    bool signed_error = false;
};

/// Ends any comparison.
void show_view(InspectionState& state, View view);
void step_view(InspectionState& state, int steps);

/// Returns to the picture.
void compare_by(InspectionState& state, CompareMode mode);

/// Shows the reference, or the render if the reference is on show.
void flip(InspectionState& state);

/// Whether the preview filter may be used at this size. Beyond 4K it would take gigabytes.
bool can_filter(glm::ivec2 resolution);

/// What the film must gather for this state.
FilmLayers layers_for(const InspectionState& state, glm::ivec2 resolution);

/// How much of the preview filter to show: 1 for the first samples, falling to 0 with their number and their noise.
float filter_strength(uint32_t samples, std::optional<double> noise_percent);

/// The film as it was when something slow was worked out from it.
struct Revision {
    uint64_t serial = 0, paths = 0;
    double samples = 0;
};

Revision revision_of(const FilmStatus& film);

/// Whether to work it out again: for a new film at full size, one with `growth` times the samples, or one that has
/// stopped with more.
bool is_outdated(const std::optional<Revision>& revision, const RenderStatus& status, double growth);

}  // namespace tintype::viewer
