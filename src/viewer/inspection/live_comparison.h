#pragma once

#include <memory>

#include "compare/compare.h"
#include "viewer/inspection/film_job.h"

namespace tintype::viewer {

struct Reference {
    std::string name;
    Picture picture;  // unless it is linear, it is compared with the render as that is displayed
};

struct Figures {
    Comparison comparison;
    uint64_t serial = 0;   // of the film
    uint32_t samples = 0;  // a pixel, that the render had
};

/// The reference, and how far the render is from it. Loading, pinning and measuring happen in the background.
class LiveComparison {
public:
    LiveComparison(Workspace& workspace, InspectionState& state) : workspace_(workspace), state_(state) {}

    /// The present reference stays until the file has been read, and if it cannot be.
    void load(const fs::path& file) { wanted_file_ = file; }
    void ask_for_file();

    /// Makes the render as it is the reference, once it has a whole pass at full size.
    void pin();
    void clear();

    /// Restarts the render at the reference's size, and keeps it there.
    void match_size();

    /// Returns whether there is anything new to show. The figures are kept up only while they are `watched`.
    bool update(bool watched);

    const std::shared_ptr<const Reference>& reference() const { return reference_; }
    bool loading() const { return wanted_file_ || loading_ || pinned_.valid(); }

    /// Whether there is a reference of the render's size, which the error and its figures need.
    bool sizes_match() const;

    /// Null unless they are of that very film and the present reference.
    const Figures* figures_of(const FilmStatus& film) const;

private:
    bool update_reference();
    bool update_figures(bool watched);
    void start_measuring();
    void forget_figures();

    Workspace& workspace_;
    InspectionState& state_;

    std::shared_ptr<const Reference> reference_;
    std::optional<fs::path> wanted_file_;
    std::future<Capture> pinned_;
    std::optional<Background<Reference>> loading_;
    bool loading_a_file_ = false;

    std::optional<Revision> attempted_;
    Look measured_look_;
    std::optional<Figures> figures_;
    std::optional<FilmJob<Accumulation, Figures>> measuring_;
};

}  // namespace tintype::viewer
