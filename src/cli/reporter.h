#pragma once

#include "cli/options.h"
#include "cli/progress_bar.h"
#include "cli/render_report.h"

namespace tintype::cli {

/// What `render` says before, while and after it renders.
class Reporter {
public:
    /// Reads `report` as it stands at each call, and adds the warnings that it prints.
    Reporter(RenderReport& report, const Options& options) : report_(report), options_(options) {}

    void announce(const Job& job);

    /// Shows progress and warnings, and cancels at a signal.
    JobWatcher watcher();

    void warn(const Problem& problem);

    /// Those of a scene's warnings that have not been printed yet. Throws Error under --strict.
    void warn_of_new(const std::vector<std::string>& warnings, const std::string& scene);

    /// Prints the outcome, and returns the exit code.
    int conclude();

private:
    void summarise() const;

    RenderReport& report_;
    const Options& options_;
    ProgressBar bar_;
    bool has_named_checkpoint_ = false;
};

}  // namespace tintype::cli
