// Fills in the templates of engine/templates/.

#ifndef OPSIEVE_ENGINE_REPORTS_TEMPLATES_H_
#define OPSIEVE_ENGINE_REPORTS_TEMPLATES_H_

#include <string>
#include <string_view>

#include "nlohmann/json.hpp"

namespace opsieve {

// An inja template, with <<<expressions>>> and statements on lines that start
// with %%. The usual {{ }} and {# #} are C++, Python and CSS too.
std::string Render(std::string_view text, const nlohmann::json& data);

// Likewise, with each value escaped as HTML and XML need it.
std::string RenderMarkup(std::string_view text, const nlohmann::json& data);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_TEMPLATES_H_
