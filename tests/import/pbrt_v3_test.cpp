#include "import/pbrt_fixture.h"
#include "scene/scene_digest.h"
#include "support/gltf_writer.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using PbrtV3 = PbrtFile;

TEST_F(PbrtV3, IsReadAsItsUpgradeIs) {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {R"(Material "matte" "color Kd" [.1 .2 .3] "float sigma" 0)",
         R"(Material "diffuse" "rgb reflectance" [.1 .2 .3])"},
        {R"(Material "plastic" "rgb Kd" [.1 .2 .3] "float roughness" .2)",
         R"(Material "coateddiffuse" "rgb reflectance" [.1 .2 .3] "float roughness" .2)"},
        {R"(Material "uber" "rgb Ks" [0 0 0] "float index" 1.3 "rgb opacity" [1 1 1])", R"(Material "diffuse")"},
        {R"(Material "glass" "float index" 1.3 "rgb Kr" [1 1 1])", R"(Material "dielectric" "float eta" 1.3)"},
        {R"(Material "mirror")", R"(Material "conductor" "spectrum eta" "metal-Ag-eta" "spectrum k" "metal-Ag-k")"},
        {R"(AreaLightSource "area" "blackbody L" [3000 4] "rgb scale" [2 2 2] "integer nsamples" 4)",
         R"(AreaLightSource "diffuse" "blackbody L" 3000 "float scale" 8)"},
        {R"(LightSource "point" "rgb I" [1 2 3] "rgb scale" [3 2 1])", R"(LightSource "point" "rgb I" [3 4 3])"},
        {R"(Texture "t" "color" "scale" "rgb tex1" [.5 .5 1] "rgb tex2" [1 .5 .5] Material "matte" "texture Kd" "t")",
         R"(Material "diffuse" "rgb reflectance" [.5 .25 .5])"},
        {R"(MakeNamedMaterial "a" "string type" "matte" MakeNamedMaterial "b" "string type" "metal"
            Material "mix" "string namedmaterial1" "a" "string namedmaterial2" "b" "rgb amount" [.25 .25 .25])",
         R"(MakeNamedMaterial "a" "string type" "diffuse" MakeNamedMaterial "b" "string type" "conductor"
            Material "mix" "string materials" ["b" "a"] "float amount" .25)"},
    };
    for (const auto& [old, upgraded] : pairs) {
        const Scene wanted = load(R"(Film "rgb" "float iso" 200 WorldBegin )" + upgraded + R"( Shape "sphere")");
        const Scene scene = load(R"(Film "image" "float scale" 2 Sampler "02sequence" WorldBegin )" + old +
                                 R"( Shape "sphere" WorldEnd)");
        EXPECT_EQ(digest_parts(scene), digest_parts(wanted)) << old;
        EXPECT_THAT(warnings.lines(), IsEmpty()) << old;
    }
}

TEST_F(PbrtV3, ANameMayBeDefinedAgainAndWhatIsLostIsNamed) {
    const Scene scene = world(R"(MakeNamedMaterial "a" "string type" "matte" "texture Kd" "t"
        Texture "t" "color" "constant" "rgb value" [.1 .1 .1] NamedMaterial "a" Shape "sphere"
        Texture "t" "color" "constant" "rgb value" [.2 .2 .2]
        MakeNamedMaterial "a" "string type" "matte" "texture Kd" "t" "float sigma" 20 NamedMaterial "a" Shape "sphere")");
    EXPECT_FLOAT_EQ(scene.materials.at(scene.objects.at(0).material).lobes.at(0).color.factor.g, 0.1f);
    EXPECT_FLOAT_EQ(scene.materials.at(scene.objects.at(1).material).lobes.at(0).color.factor.g, 0.2f);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("\"sigma\"")));
}

TEST_F(PbrtV3, ItsSkyRunsFromXTowardsYWithZAtTheTop) {
    scratch.write("sky.png", png_of(2, {{255, 255, 255, 255}, {0, 0, 0, 255}}));
    const Scene scene =
        load(R"(Film "image" WorldBegin LightSource "infinite" "string mapname" "sky.png" "rgb L" [1 2 3])");
    const Environment& sky = scene.environment.value();
    EXPECT_TRUE(near(sky.radiance * glm::vec3(sky.image.at(0, 0)), {1, 2, 3}));
    EXPECT_TRUE(near(sky.to_world * glm::dvec3(0, 1, 0), {0, 0, 1}));
    EXPECT_TRUE(near(sky.to_world * glm::dvec3(0, 0, 1), {1, 0, 0}));   // the left edge
    EXPECT_TRUE(near(sky.to_world * glm::dvec3(-1, 0, 0), {0, 1, 0}));  // a quarter of the way across
}

}  // namespace
}  // namespace tintype::test
