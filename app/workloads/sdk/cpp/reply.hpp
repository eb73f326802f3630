#pragma once

// The lines that gpubench reads.

#include <cmath>
#include <cstdint>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace gpubench::detail {

template <class... Pieces>
std::string text_of(int digits, const Pieces&... pieces) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(digits);
  (text << ... << pieces);
  return text.str();
}

inline bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

inline std::string json_text(const std::string& value) {
  std::string quoted = "\"";
  for (const char letter : value) {
    quoted += letter == '"' || letter == '\\' ? "\\" : "";
    quoted += is_control(letter) ? ' ' : letter;
  }
  return quoted + '"';
}

/// Of whole numbers, or of texts that are JSON already.
template <class Item>
std::string json_list(const std::vector<Item>& items) {
  std::string list;
  for (const Item& item : items) {
    list += text_of(0, list.empty() ? "" : ",", item);
  }
  return '[' + list + ']';
}

/// One JSON object.
class Reply {
 public:
  Reply& json(const char* key, const std::string& value) {
    fields_ += (fields_.empty() ? "\"" : ",\"") + std::string(key) + "\":" + value;
    return *this;
  }
  Reply& number(const char* key, double value) {
    return json(key, std::isfinite(value) ? text_of(17, value) : "null");
  }
  Reply& whole(const char* key, std::uint64_t value) { return json(key, std::to_string(value)); }
  Reply& flag(const char* key, bool value) { return json(key, value ? "true" : "false"); }
  Reply& text(const char* key, const std::string& value) { return json(key, json_text(value)); }
  [[nodiscard]] std::string line() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

}  // namespace gpubench::detail
