#pragma once

#include "viewer/inspection/coloring.h"
#include "viewer/inspection/explainer.h"
#include "viewer/inspection/live_comparison.h"
#include "viewer/inspection/live_denoiser.h"
#include "viewer/navigation/input.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {

/// What the Display has made of the state for this frame. It lags while the film lacks a layer that is wanted.
struct OnShow {
    FilmStatus film;
    View view = View::picture;
    CompareMode compare = CompareMode::off;
    float filter_strength = 0;
    std::shared_ptr<const DenoisedPicture> denoised;
    Coloring coloring;
    std::optional<Histogram> histogram;  // only while its tab is open

    Rect close_up_place;  // in the render; empty unless its pixels have room for their values
    FloatImage close_up;
};

struct HoveredPixel {
    glm::ivec2 pixel;
    PixelReading reading;
};

/// Inspection without its window: the state, the input that edits it, and the work that follows from it. For the
/// Workspace's thread. Edit `state` freely; `update` makes the rest follow.
class Inspector final : public PointerTool {
public:
    explicit Inspector(Workspace& inspected);

    /// Call it after each Workspace::update. Returns whether to draw a frame.
    bool update();

    std::vector<Shortcut> shortcuts();

    /// The selection, as an id in a layer.
    struct Outlined {
        FilmLayer layer;
        uint32_t id;
    };
    std::optional<Outlined> outlined() const;

    /// For Esc: puts away the latest of a region being chosen, a path, the zoom and any view but the picture.
    void dismiss();

    void toggle_region();

    bool hover(std::optional<glm::dvec2> cursor) override;
    bool press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void click(const Pointer& pointer) override;
    bool scroll(const Pointer& pointer, double notches) override;

    /// Reads the hovered pixel again, for one who has the film's picture at hand.
    void read_hovered(const Renderer& renderer, const FilmStatus& film);
    const std::optional<HoveredPixel>& hovered() const { return hovered_; }

    /// The render's pixels that a drag for a region spans so far.
    std::optional<Rect> dragged_region() const;
    bool cursor_is_on_wipe() const;

    // In inspection/captions.cpp.

    /// All that makes what is on show other than the plain render.
    std::vector<Badge> badges() const;

    /// The hovered pixel, in a line.
    std::string status_text() const;

    Workspace& workspace;
    InspectionState state;
    OnShow shown;
    LiveDenoiser denoiser;
    LiveComparison comparison{workspace, state};
    Explainer explainer{workspace};

private:
    enum class Gesture { pan, wipe, region };
    struct Drag {
        Gesture gesture;
        glm::dvec2 start;  // in the render's pixels
        glm::dvec2 last;   // in the framebuffer's
        bool moved = false;
    };

    bool update_hovered();
    glm::dvec2 zoom_anchor() const;

    std::optional<glm::dvec2> cursor_;
    std::optional<glm::ivec2> pixel_read_;
    std::optional<HoveredPixel> hovered_;
    std::optional<Drag> drag_;
    const Stopwatch clock_;
    double last_click_ = -1, last_zoom_ = -1;
};

/// Where the wipe divides the image, in framebuffer pixels from the left.
int wipe_column(const ViewerState& viewer, const InspectionState& state);

/// The numbers behind a pixel of the close-up: the render's, the reference's or their difference, as on show.
std::optional<glm::vec3> value_on_show(const Inspector& inspector, glm::ivec2 pixel);

/// "0.4123 ± 0.012", or the value alone while its error is unknown.
std::string channel_in_words(const PixelReading& reading, int channel);

}  // namespace tintype::viewer
