#pragma once

#include <string>

#include "core/error.h"

namespace tintype {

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
