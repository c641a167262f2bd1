// How the build and scripts/package treat Toolkits, cards and compilers, which shell scripts stand in for.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/text.h"
#include "support/program.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* cards_of_cuda_12_0 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90";
constexpr const char* cards_of_cuda_13_0 = "75 80 86 87 88 89 90 100 110 103 120 121";

class MockTools : public CommandLine {
protected:
    void install(const std::string& name, const std::string& script) const {
        fs::permissions(folder.write("bin/" + name, "#!/bin/sh\n" + script + "\n"), fs::perms::owner_all);
    }

    Outcome with_tools(const std::string& command) const {
        return finish(start_command(command, R"(unset CUDAHOSTCXX && export PATH="$PWD/bin:$PATH" CUDA_HOME="$PWD")"));
    }
};

class Toolkit : public MockTools {
protected:
    /// What the CMake code prints.
    std::string cmake(const std::string& code) const {
        folder.write("script.cmake", fmt::format("cmake_minimum_required(VERSION 3.25)\ninclude([[{}]])\n"
                                                 "set(CMAKE_CUDA_COMPILER nvcc)\n{}",
                                                 source_path("cmake/cuda_toolkit.cmake").string(), code));
        const Outcome outcome = with_tools(shell_quote(TINTYPE_CMAKE) + " -P script.cmake");
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        return outcome.err;
    }

    std::string architectures(const std::string& known, const std::string& nvidia_smi) const {
        install("nvcc", "printf 'sm_%s\\n' " + known);
        install("nvidia-smi", nvidia_smi);
        return cmake("tintype_choose_cuda_architectures(chosen)\nmessage(\"[${chosen}]\")");
    }

    /// With an nvcc whose arguments must match the shell's pattern `accepted`.
    std::string host_compiler(const std::string& accepted, const std::string& before = "") const {
        for (const char* name : {"g++-12", "g++-13", "g++-14"}) install(name, "");
        install("nvcc", fmt::format("case \"$*\" in {}) exit;; esac\n"
                                    "echo 'error: unsupported GNU version' >&2; exit 1",
                                    accepted));
        return cmake(before + R"(
            tintype_choose_cuda_host_compiler(found)
            get_filename_component(name "${CMAKE_CUDA_HOST_COMPILER}" NAME)
            message("${found} [${name}]"))");
    }
};

TEST_F(Toolkit, Cuda12CompilesForAGtx1080AloneOrBesideANewerCard) {
    EXPECT_EQ(architectures(cards_of_cuda_12_0, "echo 6.1"), "[61]\n");
    EXPECT_EQ(architectures(cards_of_cuda_12_0, "echo 6.1; echo 8.6; echo 8.6"), "[61;86]\n");
}

TEST_F(Toolkit, Cuda13LeavesItOutAndSaysSo) {
    const auto notice = AllOf(HasSubstr("sm_61 card is left out"), HasSubstr("build with CUDA 12"));
    EXPECT_THAT(architectures(cards_of_cuda_13_0, "echo 6.1"), AllOf(notice, HasSubstr("[75-virtual;90-real]")));
    EXPECT_THAT(architectures(cards_of_cuda_13_0, "echo 6.1; echo 12.0"), AllOf(notice, HasSubstr("[120]")));
    EXPECT_THAT(architectures(cards_of_cuda_12_0, "echo 3.5; echo 8.6"),
                AllOf(HasSubstr("sm_35 card is left out"), Not(HasSubstr("build with")), HasSubstr("[86]")));
}

TEST_F(Toolkit, ACardNewerThanTheToolkitGetsPtx) {
    EXPECT_THAT(architectures(cards_of_cuda_12_0, "echo 6.1; echo 12.0"), HasSubstr("[61;75-virtual]"));
}

TEST_F(Toolkit, AComplaintFromNvidiaSmiIsNoListOfCards) {
    EXPECT_EQ(architectures(cards_of_cuda_13_0, "echo 'NVML library version: 8.6'; exit 18"), "[75-virtual;90-real]\n");
}

TEST_F(Toolkit, TheHostCompilerIsTheDefaultOrElseTheNewestThatNvccAccepts) {
    EXPECT_EQ(host_compiler("*"), "ON []\n");
    EXPECT_EQ(host_compiler("*g++-12"), "ON [g++-12]\n");
    EXPECT_EQ(host_compiler("*g++-1[23]"), "ON [g++-13]\n");
    EXPECT_EQ(host_compiler("*g++-12", "set(CMAKE_CUDA_HOST_COMPILER /opt/mine)"), "ON [mine]\n");
}

TEST_F(Toolkit, WithNoHostCompilerTheBuildIsForTheCpuAndSaysWhy) {
    EXPECT_THAT(host_compiler("nothing"),
                AllOf(HasSubstr("CPU only"), HasSubstr("unsupported GNU version"), HasSubstr("OFF []")));
}

TEST_F(Toolkit, TheSystemsIncludeFolderIsNeverNamed) {
    const std::string show = "\ntintype_cuda_include_options(options)\nmessage(\"[${options}]\")";
    EXPECT_EQ(cmake("set(CUDAToolkit_INCLUDE_DIRS /usr/include)" + show), "[]\n");
    EXPECT_EQ(cmake("set(CUDAToolkit_INCLUDE_DIRS /opt/cuda/include)" + show), "[-isystem/opt/cuda/include]\n");
}

TEST_F(Toolkit, TheProgramIsToldItsArchitecturesInFull) {
    const auto listed = [&](const std::string& architectures) {
        return cmake(fmt::format("set(CMAKE_CUDA_ARCHITECTURES {})", architectures) + R"(
            set(CMAKE_CUDA_ARCHITECTURES_ALL_MAJOR 80-real 90)
            tintype_list_cuda_architectures(listed)
            message("[${listed}]"))");
    };
    EXPECT_EQ(listed("75-virtual 90a"), "[75-virtual 90a]\n");
    EXPECT_EQ(listed("all-major"), "[80-real 90]\n");
    EXPECT_EQ(listed("OFF"), "[]\n");
}

class OptixSearch : public Toolkit {
protected:
    /// Keeps CMake from finding this computer's own headers.
    std::string script(const std::string& wanted, const std::string& before) const {
        return fmt::format(R"(include([[{}]])
            set(CMAKE_FIND_ROOT_PATH [[{}]])
            set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
            set(TINTYPE_OPTIX {})
            {}
            tintype_find_optix(found)
            message("[${{found}}]"))",
                           source_path("cmake/optix.cmake").string(), folder.path().string(), wanted, before);
    }

    std::string headers(const std::string& root, int version) const {
        folder.write(root + "/include/optix.h", fmt::format("#define OPTIX_VERSION {}\n", version));
        return (folder / root).string();
    }
};

TEST_F(OptixSearch, FindsTheHeadersByEitherNameOrInAUsualPlace) {
    const std::string root = headers("sdk", 80000);
    for (const char* name : {"OptiX_ROOT", "OptiX_INSTALL_DIR", "ENV{OptiX_ROOT}", "ENV{OptiX_INSTALL_DIR}"}) {
        EXPECT_EQ(cmake(script("AUTO", fmt::format("set({} [[{}]])", name, root))), "[" + root + "/include]\n");
    }
    const std::string usual = headers("opt/optix", 90000);
    EXPECT_EQ(cmake(script("ON", "")), "[" + usual + "/include]\n");
    EXPECT_EQ(cmake(script("OFF", "")), "[]\n");
}

TEST_F(OptixSearch, SaysWhereToGetThemAndStopsOnlyIfTheyAreRequired) {
    const std::string too_old = fmt::format("set(OptiX_ROOT [[{}]])", headers("sdk", 70700));
    const auto advice = AllOf(HasSubstr("8.0 or later"), HasSubstr("https://github.com/NVIDIA/optix-dev"));
    EXPECT_THAT(cmake(script("AUTO", too_old)), AllOf(advice, HasSubstr("[]")));

    folder.write("required.cmake", "cmake_minimum_required(VERSION 3.25)\n" + script("ON", too_old));
    const Outcome outcome = with_tools(shell_quote(TINTYPE_CMAKE) + " -P required.cmake");
    EXPECT_NE(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, AllOf(advice, HasSubstr("TINTYPE_OPTIX=OFF")));
}

/// A copy of the script, with nothing to install or to build.
class PackageScript : public MockTools {
protected:
    PackageScript() {
        fs::copy(source_path("scripts"), folder / "scripts");
        folder.write("build-release/compile_commands.json", R"("file": "launches.cu")");
        install("dpkg-query", "echo installed");
        install("cmake", "echo cmake \"$@\"");
        install("cpack", "echo packed");
    }

    Outcome package_with(const std::string& version) const {
        install("nvcc", fmt::format("echo 'Cuda compilation tools, release {0}, V{0}.1'", version));
        return with_tools("env -u TINTYPE_OPTIX TINTYPE_CUDA=ON bash scripts/package");
    }
};

TEST_F(PackageScript, TakesCuda128And129) {
    for (const char* version : {"12.8", "12.9"}) {
        const Outcome outcome = package_with(version);
        EXPECT_EQ(outcome.exit_code, 0);
        EXPECT_THAT(outcome.err,
                    AllOf(testing::ContainsRegex("-DCMAKE_CUDA_COMPILER=.*/bin/nvcc"), HasSubstr("packed")));
    }
}

TEST_F(PackageScript, InsistsOnOptixUnlessToldOtherwise) {
    EXPECT_THAT(package_with("12.8").err, HasSubstr("-DTINTYPE_OPTIX=ON"));
    EXPECT_THAT(with_tools("env TINTYPE_CUDA=ON TINTYPE_OPTIX=OFF bash scripts/package").err,
                AllOf(HasSubstr("-DTINTYPE_OPTIX=OFF"), HasSubstr("packed")));
}

TEST_F(PackageScript, RefusesOthersWithTheFix) {
    for (const auto& [version, cause] : {std::pair("13.0", "drivers before 580"), std::pair("12.4", "sm_100")}) {
        const Outcome outcome = package_with(version);
        EXPECT_EQ(outcome.exit_code, 1);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(cause), HasSubstr("set CUDA_HOME"), Not(HasSubstr("cmake"))));
    }
}

TEST_F(PackageScript, StartsAfreshInAFolderOfAnotherToolkit) {
    const auto configured_with = [&](const fs::path& nvcc) {
        folder.write("build-release/CMakeCache.txt",
                     fmt::format("CMAKE_HOME_DIRECTORY:INTERNAL={}\nCMAKE_CUDA_COMPILER:FILEPATH={}\n",
                                 folder.path().string(), nvcc.string()));
        return package_with("12.8").err;
    };
    EXPECT_THAT(configured_with("/opt/cuda-13.0/bin/nvcc"), HasSubstr("--fresh"));
    EXPECT_THAT(configured_with(folder / "bin/nvcc"), AllOf(HasSubstr("packed"), Not(HasSubstr("--fresh"))));
}

TEST_F(PackageScript, PacksNothingIfTheBuildFellBackToTheCpu) {
    folder.write("build-release/compile_commands.json", R"("file": "absent.cpp")");
    EXPECT_THAT(package_with("12.8").err, AllOf(HasSubstr("cannot be used"), Not(HasSubstr("packed"))));
}

}  // namespace
}  // namespace tintype::test
