#include "viewer/display/display.h"

#include "viewer/inspection/zoom.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr int grid_side = 192;

/// While the camera moves, a GPU that also renders has little of each frame to spare.
PreviewFilter::Reach reach_for(const FilmStatus& film, DisplayPath path) {
    if (film.quick && film.progress.samples < 4 && path != DisplayPath::cpu) return PreviewFilter::Reach::sparse;
    return film.progress.samples < 8 && film.divisor < 4 ? PreviewFilter::Reach::far : PreviewFilter::Reach::near;
}

}  // namespace

Display::Display(Inspector& inspector)
    : inspector_(inspector), shown_(inspector.shown), transfer_(inspector.workspace.device()) {}

bool Display::wants_fetch() const {
    const FilmStatus& film = inspector_.workspace.status().film;
    if (!film.has_picture()) return false;
    const Attempt wanted = attempt_for(film);
    return wanted.view != attempted_.view || wanted.catching_up != attempted_.catching_up ||
           (wanted.guides && !attempted_.guides) || (wanted.ids && wanted.ids != attempted_.ids);
}

std::optional<Progress> Display::fetch(const Renderer& renderer, const FilmStatus& film) {
    attempted_ = attempt_for(film);
    std::vector<LayerTarget> targets{{facts_of(attempted_.view).layer, &layer_}};
    // The guides have no noise to speak of: more samples only smooth their edges.
    if (attempted_.guides && (film.serial != guided_film_ || film.progress.samples >= 2 * guided_samples_)) {
        if (!filter_) filter_.emplace();
        targets.insert(targets.end(), {{FilmLayer::albedo, &filter_->albedo}, {FilmLayer::guide, &filter_->surface}});
    }
    transfer_.reserve(targets.size() * film.full_size.x * film.full_size.y);

    View view = attempted_.view;
    std::vector<Progress> filled = transfer_.fetch(renderer, film.size(), targets);
    if (filled.empty() && targets.front().layer != FilmLayer::color) {
        view = View::picture;
        filled = transfer_.fetch(renderer, film.size(), {{{FilmLayer::color, &layer_}}});
    }
    if (filled.empty()) return std::nullopt;
    if (filled.size() == 3) {
        guided_film_ = film.serial;
        guided_samples_ = filled.back().samples;
    }

    fetch_ids(renderer, film);
    shown_.film = film;
    shown_.film.progress = filled.front();
    shown_.view = view;
    grid_ = {};
    filtered_by_ = 0;
    inspector_.read_hovered(renderer, film);
    return filled.front();
}

/// They do not change while the film converges.
void Display::fetch_ids(const Renderer& renderer, const FilmStatus& film) {
    if (!attempted_.ids || ids_of_ == std::pair(film.serial, *attempted_.ids)) return;
    if (!transfer_.fetch(renderer, film.size(), {{{*attempted_.ids, &ids_}}}).empty())
        ids_of_ = {film.serial, *attempted_.ids};
}

void Display::prepare() {
    if (layer_.empty()) return;
    try {
        prepare_reference();
        prepare_denoised();
        prepare_filter();
        prepare_coloring();
        prepare_close_up();
    } catch (const Error& error) {
        // Whichever of them has found no room would fail again in every frame.
        inspector_.state.preview_filter = inspector_.state.denoise = false;
        inspector_.comparison.clear();
        shown_ = {.film = shown_.film, .view = shown_.view};
        inspector_.workspace.report_error(message_of(error));
    }
}

void Display::draw() {
    if (layer_.empty()) return;
    const ViewerState& viewer = inspector_.workspace.state;
    const Rect area = image_area(viewer);
    Placement render{.place = magnify(letterbox(shown_.film.full_size, area), viewer.zoom),
                     .within = area,
                     .smooth = shown_.film.is_preview()};
    Coloring coloring = shown_.coloring;
    if (shown_.view == View::picture)
        coloring.look = look_for(viewer.look, viewer.scene.settings);  // which a panel may just have changed

    if (shown_.compare == CompareMode::error) return quad_.draw(layer_, coloring, render, viewer.window, &reference_);
    if (shown_.compare == CompareMode::flip && inspector_.state.flipped) return draw_reference(render, area);
    if (shown_.compare == CompareMode::wipe) {
        const int left = wipe_column(viewer, inspector_.state) - area.origin.x;
        draw_reference(render, {area.origin + glm::ivec2(left, 0), area.size - glm::ivec2(left, 0)});
        render.within.size.x = left;
    }
    quad_.draw(picture_on_show(), coloring, render, viewer.window);
    if (const auto selection = inspector_.outlined();
        selection && ids_of_ == std::pair(shown_.film.serial, selection->layer))
        quad_.draw(ids_, {.shading = Shading::outline, .id = selection->id}, render, viewer.window);
}

Display::Attempt Display::attempt_for(const FilmStatus& film) const {
    const std::optional<Inspector::Outlined> selection = inspector_.outlined();
    return {
        .view = inspector_.state.view,
        .guides = filter_strength_for(film) > 0,
        .catching_up = film.progress.catching_up,
        .ids = selection && film.layers.has(sum_of(selection->layer)) ? std::optional(selection->layer) : std::nullopt};
}

/// Whoever looks closely, compares, or has let the render stop gets the samples as they are.
float Display::filter_strength_for(const FilmStatus& film) const {
    const InspectionState& state = inspector_.state;
    const Workspace& workspace = inspector_.workspace;
    if (!state.preview_filter || state.view != View::picture || !can_filter(film.full_size)) return 0;
    if (film.is_preview()) return filter_strength(film.progress.samples, std::nullopt);
    if (is_zoomed(workspace.state) || state.compare != CompareMode::off) return 0;
    if (workspace.status().activity != Activity::rendering) return 0;
    return filter_strength(film.progress.region_samples,
                           film.noise ? std::optional(film.noise->percent) : std::nullopt);
}

void Display::prepare_reference() {
    const std::shared_ptr<const Reference>& reference = inspector_.comparison.reference();
    const CompareMode wanted = inspector_.state.compare;
    const bool possible = reference && shown_.view == View::picture &&
                          (wanted != CompareMode::error || reference->picture.image.size == shown_.film.full_size);
    shown_.compare = possible ? wanted : CompareMode::off;

    const FloatImage* pixels = nullptr;
    if (reference) {
        const Picture& picture = reference->picture;
        pixels = picture.backing.color && shown_.compare != CompareMode::error ? &picture.foreground : &picture.image;
    }
    if (std::exchange(uploaded_pixels_, pixels) != pixels) pixels ? reference_.upload(*pixels) : reference_.release();
    uploaded_reference_ = reference;
}

void Display::prepare_denoised() {
    const bool wanted =
        inspector_.state.denoise && shown_.view == View::picture && shown_.compare != CompareMode::error;
    std::shared_ptr<const DenoisedPicture> picture = wanted ? inspector_.denoiser.picture_of(shown_.film) : nullptr;
    if (picture == shown_.denoised) return;
    picture ? transfer_.show(*picture->image, denoised_) : denoised_.release();
    shown_.denoised = std::move(picture);
}

void Display::prepare_filter() {
    const FilmStatus& film = shown_.film;
    const bool possible = filter_ && guided_film_ == film.serial && shown_.view == View::picture && !shown_.denoised &&
                          shown_.compare != CompareMode::error;
    shown_.filter_strength = possible ? filter_strength_for(film) : 0;
    if (shown_.filter_strength == 0 || shown_.filter_strength == filtered_by_) return;
    filter_->run(layer_, {.strength = shown_.filter_strength,
                          .exposure = inspector_.workspace.state.look.exposure,
                          .reach = reach_for(film, path()),
                          .has_shadows = inspector_.workspace.state.scene.settings.floor == FloorKind::shadow});
    filtered_by_ = shown_.filter_strength;
}

void Display::prepare_coloring() {
    const ViewerState& viewer = inspector_.workspace.state;
    const bool wants_histogram = viewer.panel_visible && viewer.tab == Tab::inspect;
    if (grid_.pixels.empty() && (wants_histogram || fits_its_range(shown_.view))) grid_ = layer_.read_grid(grid_side);

    shown_.coloring = coloring_of(shown_.view, viewer.look, grid_, shown_.film.progress);
    shown_.histogram.reset();
    if (wants_histogram) shown_.histogram = histogram_of(shown_.view, shown_.coloring, grid_);
    if (shown_.compare != CompareMode::error) return;
    shown_.coloring = error_coloring(inspector_.state.signed_error, look_for(viewer.look, viewer.scene.settings),
                                     !uploaded_reference_->picture.linear);
}

void Display::prepare_close_up() {
    const ViewerState& viewer = inspector_.workspace.state;
    const bool has_room = magnification(viewer) >= 0.9 * values_magnification * viewer.window.content_scale;
    shown_.close_up_place = has_room && layer_.size() == viewer.resolution ? visible_pixels(viewer) : Rect{};
    if (shown_.close_up_place.size.x == 0) return;
    shown_.close_up = (shown_.denoised ? denoised_ : layer_).read(shown_.close_up_place);
}

const FloatTexture& Display::picture_on_show() const {
    if (shown_.denoised) return denoised_;
    return shown_.filter_strength > 0 ? filter_->result() : layer_;
}

/// One of another shape keeps it, in the middle of the render's place.
void Display::draw_reference(const Placement& render, const Rect& within) {
    const ViewerState& viewer = inspector_.workspace.state;
    const bool same_size = reference_.size() == shown_.film.full_size;
    Look look = uploaded_reference_->picture.linear ? viewer.look : plain_look;
    look.backing = uploaded_reference_->picture.backing;
    quad_.draw(reference_, {.look = look},
               {.place = same_size ? render.place : letterbox(reference_.size(), render.place), .within = within},
               viewer.window);
}

}  // namespace tintype::viewer
