#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace tintype {

/// What assimp passes over in an FBX file without a word.
struct FbxSurvey {
    std::set<std::string> dropped;                    // a sentence for each feature
    std::set<std::string> hidden;                     // the names that only hidden nodes have
    std::map<std::string, float> emission_strengths;  // by the name of a material; they scale its map of emission
};

FbxSurvey survey_fbx(std::string_view fbx);

}  // namespace tintype
