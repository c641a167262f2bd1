# The script behind tintype_embed_built. It takes NAME, INPUT and OUTPUT.
file(READ ${INPUT} text)
file(WRITE ${OUTPUT} "#include <string_view>
namespace tintype::embedded {
extern const std::string_view ${NAME};
constexpr char text[] = R\"embedded(${text})embedded\";
constinit const std::string_view ${NAME}(text, sizeof text - 1);
}
")
