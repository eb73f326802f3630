// pytest-benchmark's --benchmark-json, and the files that it saves.

#include <algorithm>
#include <cmath>

#include "reporting/import/json_table.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;

/// A function or a module is stored as "UNSERIALIZABLE[<function sort_gpu at 0x7f3c>]".
std::string parameter_text(const json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  if (text.starts_with("UNSERIALIZABLE[<")) {
    text.erase(0, text.find_first_not_of(" '", text.find(' ')));
    text.erase(std::min(text.size(), text.find_first_of(" '>")));
  }
  return text;
}

std::string without_parameters(const std::string& name) { return name.substr(0, name.find('[')); }

}  // namespace

void read_pytest_benchmark(const json& document, TimingTable& table) {
  table.host_name = document.at("machine_info").value("node", "");
  const auto names_of = [](const json& benchmark) {
    const auto name = benchmark.at("name").get<std::string>();
    return std::pair(without_parameters(name),
                     without_parameters(benchmark.value("fullname", name)));
  };
  std::map<std::string, std::set<std::string>> full_names;  // Two classes may share a test's name.
  for (const json& benchmark : document.at("benchmarks")) {
    const auto [name, full_name] = names_of(benchmark);
    full_names[name].insert(full_name);
  }
  std::vector<JsonCase> cases;
  for (const json& benchmark : document.at("benchmarks")) {
    const auto [name, full_name] = names_of(benchmark);
    JsonCase& one = cases.emplace_back(JsonCase{full_names[name].size() > 1 ? full_name : name});
    const json parameters = benchmark.value("params", json());
    for (const auto& [heading, value] : parameters.items()) {
      one.cells[heading] = parameter_text(value);
    }
    // A saved run has its rounds only with --benchmark-save-data.
    const json& stats = benchmark.at("stats");
    one.times_ms = stats.contains("data") ? stats.at("data").get<std::vector<double>>()
                                          : std::vector{stats.at("median").get<double>()};
    std::ranges::for_each(one.times_ms, [](double& seconds) { seconds *= 1e3; });
    one.facts.iterations =
        static_cast<std::int64_t>(std::clamp(stats.value("iterations", 1.0), 1.0, 0x1p53));
  }
  fill_table(table, std::move(cases));
}

}  // namespace gpubench::reporting
