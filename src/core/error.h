#pragma once

#include <stdexcept>
#include <string>

namespace tintype {

/// What went wrong, in the order it is printed: "where: cause; fix".
struct Problem {
    std::string where;  // "scene.toml:41", "model.glb: meshes[2]", "--spp"; may be empty
    std::string cause;
    std::string fix;  // may be empty
};

/// One line of text. Control characters, which a name from a file could use to drive a terminal, are escaped.
std::string describe(const Problem& problem);

/// Bad input, or a failure that the user can act on. Library code throws it; the application reports it.
class Error : public std::runtime_error {
public:
    explicit Error(const Problem& problem) : std::runtime_error(describe(problem)), problem_(problem) {}

    const Problem& problem() const { return problem_; }

private:
    Problem problem_;
};

/// Returns what `action` does. An Error that it throws is given `where` as its place.
template <class Action>
auto naming(const std::string& where, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error({where, error.problem().cause, error.problem().fix});
    }
}

}  // namespace tintype
