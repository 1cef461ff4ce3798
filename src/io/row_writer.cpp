#include "mercer/io/row_writer.h"

#include "mercer/core/hash.h"
#include "mercer/io/npy.h"
#include "mercer/linalg/rows.h"

namespace mercer {

RowWriter::RowWriter(const Path& path, const Indices& shape, Labels labels, bool gram)
    : ending_(lowercase(path.extension().string())),
      file_(path),
      labels_(std::move(labels)),
      gram_(gram) {
  require_known_ending(path);
  if (ending_ == ".npy") file_.write(npy_header(shape));
  // LIBSVM reads only numbers as labels.
  if (!std::ranges::all_of(labels_.names,
                           [](const std::string& name) { return parse_number(name).has_value(); }))
    labels_ = Labels(labels_.classes);
}

void RowWriter::require_known_ending(const Path& path) {
  const std::string ending = lowercase(path.extension().string());
  require(ending == ".npy" || ending == ".csv" || ending == ".libsvm", path.string(),
          " must end in .npy, .csv or .libsvm");
}

std::string RowWriter::line(std::span<const float> values, size_t row) const {
  std::string words;
  if (ending_ == ".csv") {
    // The first row never reads as a header: 0 is written 0.0.
    for (const float value : values)
      words.append(value == 0 ? "0.0" : shortest(value)).push_back(',');
    words.back() = '\n';
    return words;
  }
  words = labels_.size() > 0 ? labels_.names[labels_.classes[row]] : "0";
  if (gram_) words += text(" 0:", row + 1);
  for (size_t j = 0; j < values.size(); ++j) {
    if (values[j] != 0 || gram_ || j + 1 == values.size())
      words.append(" ").append(std::to_string(j + 1)).append(":").append(shortest(values[j]));
  }
  return words + '\n';
}

void RowWriter::write(ConstView<float> rows) {
  require(rows.cols() > 0 && rows.stride() == rows.cols(), "there are no values to write");
  if (ending_ == ".npy")
    return file_.write(bytes_of(std::span(rows.data(), rows.rows() * rows.cols())));
  constexpr size_t batch = 256;
  for (size_t begin = 0; begin < rows.rows(); begin += batch) {
    std::vector<std::string> lines(std::min(batch, rows.rows() - begin));
    parallel_for(lines.size(),
                 [&](size_t i) { lines[i] = line(rows.row(begin + i), written_ + i); });
    for (const std::string& words : lines) file_.write(words);
    written_ += lines.size();
  }
}

}  // namespace mercer
