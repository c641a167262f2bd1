#include "import/pbrt/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <set>
#include <utility>

#include "core/files.h"
#include "import/pbrt/includes.h"
#include "import/pbrt/upgrade.h"

namespace tintype::pbrt {
namespace {

using Kind = Token::Kind;

constexpr size_t max_block_depth = 10'000;
constexpr size_t max_defaults = 256;  // of one target of Attribute

struct GraphicsState {
    glm::dmat4 transform{1};  // when the shutter opens
    bool transform_active = true;
    Appearance appearance{.material = std::make_shared<const Entity>(Entity{"Material", "diffuse"})};
    ColorSpace color_space = ColorSpace::srgb;
    std::map<std::string, std::shared_ptr<const std::vector<Parameter>>> defaults;  // by the target of Attribute
};

/// Between AttributeBegin and AttributeEnd, or the like.
struct Block {
    std::string kind;  // "Attribute", "Transform" or "Object"
    Location where;
    GraphicsState outer;
};

class Parser {
public:
    Parser(const Context& context, std::optional<Upgrade> upgrade) : context_(context), upgrade_(std::move(upgrade)) {}

    /// Unset if the scene turns out to need an upgrade, and there is none.
    std::optional<Description> parse(const fs::path& file) && {
        read(file);
        if (needs_upgrade_) return std::nullopt;
        if (!blocks_.empty()) {
            const Block& open = blocks_.back();
            throw Error({open.where.text(), open.kind + "Begin is never closed", "add " + open.kind + "End"});
        }
        if (!in_world_) throw Error({file.string(), "there is no WorldBegin", "open the scene's main file"});
        return std::move(result_);
    }

private:
    enum class Section { options, world, any };

    struct Directive {
        std::string_view keyword;
        Section section;
        void (*run)(Parser&);
    };

    static std::span<const Directive> directives();

    void read(const fs::path& file) {
        // Only a file that is read twice can make a cycle or multiply the work, and most scenes have none.
        std::error_code ignored;
        if (!includes_checked_ && !files_read_.insert(fs::canonical(file, ignored)).second) {
            check_includes(open_files_.front(), context_);
            includes_checked_ = true;
        }
        Lexer lexer(file);
        Lexer* const outer = std::exchange(lexer_, &lexer);
        open_files_.push_back(file);
        while (!needs_upgrade_ && lexer.peek().kind != Kind::end) run(lexer.next());
        open_files_.pop_back();
        lexer_ = outer;
    }

    void run(const Token& token) {
        where_ = lexer_->locate(token);
        const Directive& directive = find_directive(token);
        keyword_ = directive.keyword;
        if (directive.section == (in_world_ ? Section::options : Section::world)) {
            throw error(fmt::format("{} comes {} WorldBegin", keyword_, in_world_ ? "after" : "before"), "move it");
        }
        directive.run(*this);
    }

    const Directive& find_directive(const Token& token) const {
        const std::span<const Directive> all = directives();
        const auto found = std::ranges::find(all, token.text, &Directive::keyword);
        if (token.kind == Kind::word && found != all.end()) return *found;
        std::vector<std::string_view> keywords;
        for (const Directive& directive : all) {
            if (token.kind == Kind::word && lower_case(directive.keyword) == lower_case(token.text)) return directive;
            keywords.push_back(directive.keyword);
        }
        const std::optional<std::string_view> nearest = nearest_word(token.text.substr(0, 40), keywords);
        throw error(fmt::format("\"{:.40}\" is not a directive", token.text),
                    nearest ? fmt::format("did you mean {}?", *nearest) : "put several values in [brackets]");
    }

    Error error(std::string cause, std::string fix) const {
        return Error({where_.text(), std::move(cause), std::move(fix)});
    }

    // Arguments

    double number() { return to_number(lexer_->next(), *lexer_); }
    glm::dvec3 vector() { return {number(), number(), number()}; }

    std::string string() {
        const Token token = lexer_->next();
        if (token.kind != Kind::string) throw error(fmt::format("{} needs a string", keyword_), "put it in quotes");
        return unescape(token.text);
    }

    Reference reference() { return {string(), where_}; }

    glm::dmat4 matrix() {
        const bool bracketed = lexer_->peek().kind == Kind::open;
        if (bracketed) lexer_->next();
        glm::dmat4 value;
        for (int i = 0; i < 16; ++i) value[i / 4][i % 4] = number();
        if (bracketed && lexer_->next().kind != Kind::close) throw error("a matrix has 16 numbers", "close it with ]");
        return value[3][3] != 0 ? value / value[3][3] : value;
    }

    Entity entity_as_written(const std::string& attribute_target) {
        Entity made{std::string(keyword_), string(), where_, state_.transform};
        made.parameters = read_parameters(*lexer_, state_.color_space);
        const auto defaults = state_.defaults.find(attribute_target);
        if (defaults != state_.defaults.end()) made.defaults = defaults->second;
        return made;
    }

    Entity entity(const std::string& attribute_target = "") {
        Entity made = entity_as_written(attribute_target);
        upgrade(made);
        return made;
    }

    void upgrade(Entity& made) {
        if (upgrade_) return upgrade_->rewrite(made);
        needs_upgrade_ = is_from_version_3(made);
    }

    /// The name under which a definition is to join `definitions`.
    std::string new_name(const auto& definitions, const std::string& kind, const std::string& name) {
        if (!upgrade_) return name;
        if (definitions.contains(upgrade_->latest(kind, name))) upgrade_->redefine(kind, name);
        return upgrade_->latest(kind, name);
    }

    Reference reference_to(const std::string& kind) {
        const std::string name = string();
        return {upgrade_ ? upgrade_->latest(kind, name) : name, where_};
    }

    // Transforms

    void set_transform(const glm::dmat4& transform) {
        if (state_.transform_active) state_.transform = transform;
    }

    void concatenate(const glm::dmat4& transform) { set_transform(state_.transform * transform); }

    void rotate() {
        const double degrees = number();
        const glm::dvec3 axis = vector();
        if (degrees == 0) return;
        if (!(glm::length(axis) > 0))
            throw error("Rotate has no axis", "give an angle, then a vector that is not zero");
        concatenate(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis));
    }

    void look_at() {
        const glm::dvec3 eye = vector(), target = vector(), up = vector();
        if (!(glm::length(glm::cross(up, target - eye)) > 0)) {
            throw error("LookAt has no direction, or looks along its up vector", "move the target or change up");
        }
        concatenate(glm::lookAtLH(eye, target, up));
    }

    void restore_coordinate_system() {
        const std::string name = string();
        if (const auto found = systems_.find(name); found != systems_.end()) {
            state_.transform = found->second;
        } else {
            context_.warnings.add({where_.text(), fmt::format("there is no coordinate system \"{}\"", name), ""});
        }
    }

    void choose_active_transform() {
        const std::string_view time = lexer_->next().text;
        if (time != "StartTime" && time != "EndTime" && time != "All") {
            throw error("ActiveTransform needs a time", "use StartTime, EndTime or All");
        }
        state_.transform_active = time != "EndTime";
        if (time == "All") return;
        context_.warnings.add({where_.text(), "there is no motion blur: things stay where they start", ""});
    }

    // Structure

    void begin_block(std::string kind) {
        if (blocks_.size() == max_block_depth) {
            throw error(fmt::format("blocks are nested more than {} deep", format_count(max_block_depth)),
                        "close each with " + kind + "End");
        }
        blocks_.push_back({std::move(kind), where_, state_});
    }

    GraphicsState end_block(const std::string& kind) {
        if (blocks_.empty()) throw error(kind + "End closes nothing", "remove it, or add " + kind + "Begin");
        if (const Block& open = blocks_.back(); open.kind != kind) {
            throw error(fmt::format("{}End meets the {}Begin of {}", kind, open.kind, open.where.text()),
                        "close that first");
        }
        GraphicsState outer = std::move(blocks_.back().outer);
        blocks_.pop_back();
        return outer;
    }

    void begin_world() {
        in_world_ = true;
        state_.transform = systems_["world"] = glm::dmat4(1);
        state_.transform_active = true;
    }

    void begin_object() {
        if (object_ != nullptr) throw error("one object is defined inside another", "add ObjectEnd before it");
        object_ = &define(result_.objects, new_name(result_.objects, "Object", string()), {});
        begin_block("Object");
    }

    void end_object() {
        state_ = end_block("Object");
        object_ = nullptr;
    }

    void place_object() {
        if (object_ != nullptr) throw error("ObjectInstance is inside an object", "move it after ObjectEnd");
        result_.instances.push_back({reference_to("Object"), state_.transform});
    }

    void include() {
        check_include_depth(open_files_.size() - 1, where_);
        read(locate_include(reference(), open_files_.back(), context_));
    }

    /// Unlike Include, it keeps the file's changes to the graphics state to itself.
    void import() {
        const GraphicsState outer = state_;
        include();
        state_ = outer;
    }

    // Definitions

    template <class Definition>
    Definition& define(std::map<std::string, Definition>& definitions, const std::string& name, Definition value) {
        const auto [entry, is_new] = definitions.insert({name, std::move(value)});
        if (!is_new) throw error(fmt::format("{} defines \"{}\" a second time", keyword_, name), "rename one of them");
        return entry->second;
    }

    /// Here the name comes first, and the type is a parameter.
    void define_named(std::map<std::string, Entity>& definitions, const std::string& keyword) {
        Entity named = entity_as_written(lower_case(keyword));
        if (!named.has("type")) throw Error(named.problem("has no type", "add \"string type\""));
        const std::string name = std::exchange(named.type, named.text("type"));
        named.keyword = keyword;
        upgrade(named);
        define(definitions, keyword == "Material" ? new_name(definitions, keyword, name) : name, std::move(named));
    }

    void define_texture() {
        const std::string name = string(), values = string();
        if (values != "float" && values != "spectrum" && values != "color") {
            throw error(fmt::format("a texture cannot hold \"{}\"", values), R"(use "float" or "spectrum")");
        }
        Entity texture = entity("texture");
        auto& definitions = values == "float" ? result_.float_textures : result_.spectrum_textures;
        define(definitions, new_name(definitions, "Texture", name), std::move(texture));
    }

    void set_camera() {
        result_.camera = entity();
        result_.camera_medium = state_.appearance.outside;
        systems_["camera"] = glm::inverse(state_.transform);
    }

    void add_shape() {
        (object_ != nullptr ? *object_ : result_.shapes).push_back({entity("shape"), state_.appearance});
    }

    // The rest of the graphics state

    void set_defaults() {
        Entity attribute = entity();
        const std::initializer_list<std::string_view> targets{"shape", "light", "material", "medium", "texture"};
        if (std::ranges::count(targets, attribute.type) == 0) throw attribute.unknown_type(targets);
        std::shared_ptr<const std::vector<Parameter>>& defaults = state_.defaults[attribute.type];
        for (size_t i = 0; defaults && i < defaults->size(); ++i) {
            if (!attribute.has((*defaults)[i].name)) attribute.parameters.push_back((*defaults)[i]);
        }
        if (attribute.parameters.size() > max_defaults) {
            throw error(fmt::format("Attribute sets more than {} parameters", max_defaults),
                        "remove those that are not used");
        }
        defaults = std::make_shared<const std::vector<Parameter>>(std::move(attribute.parameters));
    }

    void set_color_space() {
        const std::string name = string();
        const std::optional<ColorSpace> space = named_color_space(name);
        if (!space)
            throw error(fmt::format("\"{}\" is not a colour space", name), "use srgb, dci-p3, rec2020 or aces2065-1");
        state_.color_space = *space;
    }

    void set_media() {
        Appearance& appearance = state_.appearance;
        appearance.inside = reference();
        appearance.outside = lexer_->peek().kind == Kind::string ? reference() : appearance.inside;
    }

    void use_named_material() {
        state_.appearance.material = nullptr;
        state_.appearance.material_name = reference_to("Material");
    }

    void skip_option() {
        const std::string option = string();
        if (lexer_->next().kind == Kind::open) {
            while (lexer_->peek().kind != Kind::end && lexer_->next().kind != Kind::close) continue;
        }
        if (!option.ends_with("disablepixeljitter") && !option.ends_with("forcediffuse")) return;  // the rest tune pbrt
        context_.warnings.add({where_.text(), fmt::format("the option \"{}\" is ignored", option), ""});
    }

    const Context& context_;
    std::optional<Upgrade> upgrade_;
    bool needs_upgrade_ = false;
    Description result_;

    Lexer* lexer_ = nullptr;
    std::vector<fs::path> open_files_;
    std::set<fs::path> files_read_;
    bool includes_checked_ = false;
    std::string_view keyword_;  // of the directive being read
    Location where_;

    bool in_world_ = false;
    GraphicsState state_;
    std::vector<Block> blocks_;
    std::map<std::string, glm::dmat4> systems_;
    std::vector<Shape>* object_ = nullptr;  // the one being defined
};

std::span<const Parser::Directive> Parser::directives() {
    using enum Section;
    static constexpr Directive table[] = {
        {"Shape", world, [](Parser& p) { p.add_shape(); }},
        {"AttributeBegin", any, [](Parser& p) { p.begin_block("Attribute"); }},
        {"AttributeEnd", any, [](Parser& p) { p.state_ = p.end_block("Attribute"); }},
        {"TransformBegin", any, [](Parser& p) { p.begin_block("Transform"); }},
        {"TransformEnd", any, [](Parser& p) { p.state_.transform = p.end_block("Transform").transform; }},
        {"ObjectBegin", world, [](Parser& p) { p.begin_object(); }},
        {"ObjectEnd", world, [](Parser& p) { p.end_object(); }},
        {"ObjectInstance", world, [](Parser& p) { p.place_object(); }},
        {"WorldBegin", options, [](Parser& p) { p.begin_world(); }},
        {"WorldEnd", world, [](Parser&) {}},
        {"Include", any, [](Parser& p) { p.include(); }},
        {"Import", any, [](Parser& p) { p.import(); }},

        {"Identity", any, [](Parser& p) { p.set_transform(glm::dmat4(1)); }},
        {"Transform", any, [](Parser& p) { p.set_transform(p.matrix()); }},
        {"ConcatTransform", any, [](Parser& p) { p.concatenate(p.matrix()); }},
        {"Translate", any, [](Parser& p) { p.concatenate(glm::translate(glm::dmat4(1), p.vector())); }},
        {"Scale", any, [](Parser& p) { p.concatenate(glm::scale(glm::dmat4(1), p.vector())); }},
        {"Rotate", any, [](Parser& p) { p.rotate(); }},
        {"LookAt", any, [](Parser& p) { p.look_at(); }},
        {"CoordinateSystem", any, [](Parser& p) { p.systems_[p.string()] = p.state_.transform; }},
        {"CoordSysTransform", any, [](Parser& p) { p.restore_coordinate_system(); }},
        {"ActiveTransform", any, [](Parser& p) { p.choose_active_transform(); }},
        {"TransformTimes", any, [](Parser& p) { p.number(), p.number(); }},

        {"Material", world,
         [](Parser& p) { p.state_.appearance.material = std::make_shared<Entity>(p.entity("material")); }},
        {"NamedMaterial", world, [](Parser& p) { p.use_named_material(); }},
        {"AreaLightSource", world,
         [](Parser& p) { p.state_.appearance.area_light = std::make_shared<Entity>(p.entity("light")); }},
        {"MediumInterface", any, [](Parser& p) { p.set_media(); }},
        {"ReverseOrientation", world, [](Parser& p) { p.state_.appearance.reversed = !p.state_.appearance.reversed; }},
        {"Attribute", any, [](Parser& p) { p.set_defaults(); }},
        {"ColorSpace", any, [](Parser& p) { p.set_color_space(); }},

        {"MakeNamedMaterial", world, [](Parser& p) { p.define_named(p.result_.materials, "Material"); }},
        {"MakeNamedMedium", any, [](Parser& p) { p.define_named(p.result_.media, "Medium"); }},
        {"Texture", world, [](Parser& p) { p.define_texture(); }},
        {"LightSource", world, [](Parser& p) { p.result_.lights.push_back(p.entity("light")); }},

        {"Camera", options, [](Parser& p) { p.set_camera(); }},
        {"Film", options, [](Parser& p) { p.result_.film = p.entity(); }},
        {"PixelFilter", options, [](Parser& p) { p.result_.filter = p.entity(); }},
        {"Integrator", options, [](Parser& p) { p.result_.integrator = p.entity(); }},
        {"Sampler", options, [](Parser& p) { p.result_.sampler = p.entity(); }},
        {"Accelerator", options, [](Parser& p) { p.entity(); }},
        {"Option", any, [](Parser& p) { p.skip_option(); }},
    };
    return table;
}

}  // namespace

Description parse(const fs::path& file, const Context& context) {
    if (std::optional<Description> scene = Parser(context, std::nullopt).parse(file)) return std::move(*scene);
    return Parser(context, Upgrade()).parse(file).value();
}

}  // namespace tintype::pbrt
