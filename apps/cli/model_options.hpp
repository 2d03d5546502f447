#pragma once
// What the commands that read a model share.
#include "command.hpp"
#include "lissom/compress.hpp"
#include "lissom/model.hpp"

namespace lissom::cli {

Option tolerance_option();
Option outside_files_option();

/// FILE, then `own`, then the options that say how FILE is read.
std::vector<Option> with_model_options(std::vector<Option> own);

ImportOptions import_options(const Arguments& arguments);
CompressOptions compress_options(const Arguments& arguments);

/// Reads FILE without its meshes, showing progress, and prints its notes.
Result<Model> read_model(const Arguments& arguments);

}  // namespace lissom::cli
