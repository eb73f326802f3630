#include "scaling/task_model.hpp"

#include <algorithm>

namespace gpubench::scaling {

const TaskModel* find_model(TaskModels models, std::string_view task) {
  const auto found = std::find_if(models.begin(), models.end(),
                                  [task](const TaskModel& model) { return model.name == task; });
  return found == models.end() ? nullptr : &*found;
}

}  // namespace gpubench::scaling
