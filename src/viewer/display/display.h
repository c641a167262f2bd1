#pragma once

#include "viewer/display/film_transfer.h"
#include "viewer/display/picture_quad.h"
#include "viewer/display/preview_filter.h"
#include "viewer/inspection/inspector.h"

namespace tintype::viewer {

/// Draws the image as an Inspector wants it, and tells it what is on show. A frame is `fetch` if there is cause,
/// `prepare`, the laying out of the panels, and `draw`. Every member needs the OpenGL context.
class Display {
public:
    explicit Display(Inspector& inspector);

    /// Whether to fetch although the film has no new samples, because another layer is wanted.
    bool wants_fetch() const;

    /// Returns the progress that is now on show, or nothing, leaving the last picture in place, unless the renderer has
    /// a whole pass of the film. Throws Error.
    std::optional<Progress> fetch(const Renderer& renderer, const FilmStatus& film);

    /// Filters, uploads and reads back whatever has changed. Reports failures to the workspace.
    void prepare();

    void draw();

    DisplayPath path() const { return transfer_.path(); }
    const Problem& why_copying() const { return transfer_.why_copying(); }

private:
    /// What a fetch was for, and how things stood.
    struct Attempt {
        View view = View::picture;
        bool guides = false;
        bool catching_up = false;
        std::optional<FilmLayer> ids;  // for the outline, once the film has them
    };

    Attempt attempt_for(const FilmStatus& film) const;
    float filter_strength_for(const FilmStatus& film) const;

    void fetch_ids(const Renderer& renderer, const FilmStatus& film);
    void prepare_reference();
    void prepare_denoised();
    void prepare_filter();
    void prepare_coloring();
    void prepare_close_up();

    const FloatTexture& picture_on_show() const;
    void draw_reference(const Placement& render, const Rect& within);

    Inspector& inspector_;
    OnShow& shown_;
    PictureQuad quad_;

    FloatTexture layer_;
    Attempt attempted_;
    FloatImage grid_;  // of `layer_`; empty until it is needed

    std::optional<PreviewFilter> filter_;  // made when it is first needed
    uint64_t guided_film_ = 0;
    uint32_t guided_samples_ = 0;
    float filtered_by_ = 0;  // the strength of the filter's result, if that is of `layer_` as it is

    FloatTexture ids_;
    std::pair<uint64_t, FilmLayer> ids_of_{0, FilmLayer::object};  // the film's serial, and its layer

    FloatTexture denoised_, reference_;
    std::shared_ptr<const Reference> uploaded_reference_;
    const FloatImage* uploaded_pixels_ = nullptr;  // of that

    FilmTransfer transfer_;
};

}  // namespace tintype::viewer
