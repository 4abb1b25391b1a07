#include "engine/reports/templates.h"

#include "inja/inja.hpp"

namespace opsieve {
namespace {

std::string FillTemplate(std::string_view text, const nlohmann::json& data,
                         bool escape) {
  inja::Environment environment;
  environment.set_line_statement("%%");
  environment.set_expression("<<<", ">>>");
  environment.set_comment("<<#", "#>>");
  environment.set_html_autoescape(escape);
  return environment.render(text, data);
}

}  // namespace

std::string Render(std::string_view text, const nlohmann::json& data) {
  return FillTemplate(text, data, /*escape=*/false);
}

std::string RenderMarkup(std::string_view text, const nlohmann::json& data) {
  return FillTemplate(text, data, /*escape=*/true);
}

}  // namespace opsieve
