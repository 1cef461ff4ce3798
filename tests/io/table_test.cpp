#include "mercer/io/label_file.h"
#include "support.h"

namespace mercer {
namespace {

using Names = std::vector<std::string>;

Matrix<float> vectors_in(std::string_view bytes, const ReadOptions& options = {}) {
  return *std::get<2>(parse_dataset(bytes, "x.csv", options).samples);
}

Names labels_in(std::string_view bytes) {
  return parse_labels(Csv(bytes, "y.csv")).labels_of(row_ids(3), "x.csv");
}

std::string rows_as_text(const Matrix<float>& rows,
                         const std::function<std::string(size_t)>& prefix = {}) {
  std::string lines;
  for (size_t i = 0; i < rows.rows(); ++i) {
    if (prefix) lines += prefix(i);
    for (const float value : rows.row(i)) lines += shortest(value) + ",";
    lines += '\n';
  }
  return lines;
}

Image first_image(const Dataset& data) { return std::get<ImageSet>(data.samples)[0]; }

TEST(Table, ReadsEverySavedFormAlike) {
  const Matrix<float> clean{{1.5F, -2, 0.003F}, {4, 5.25F, 6}};
  for (const char* form :
       {"1.5,-2,3e-3\n4,5.25,6\n", "1.5,-2,3.000000e-03,\n4,5.25,6,\n",
        "1.5,-2,0.003\r\n4,5.25,6\r\n", "1.5,-2,.003\r4,5.25,6\r", "\uFEFF1.5,-2,0.003\n4,5.25,6",
        "\n1.5,-2,0.003\n\n,,\n4,5.25,6\n\n", "\"1.5\",\"-2\",\"0.003\"\n\"4\",\"5.25\",\"6\"\n",
        "+1.5, -2, +3E-3\n+4, 5.25, 6\n", "  1.5  -2 0.003\n 4 5.25   6\n",
        "1.5\t-2\t0.003\n4\t5.25\t6\n", "1.5;-2;0.003\n4;5.25;6\n", "1,5;-2;0,003\n4;5,25;6\n",
        "My features\na,b,c\n1.5,-2,0.003\n4,5.25,6\n", ",0,1,2\n0,1.5,-2,0.003\n1,4,5.25,6\n",
        "Id,a,b,c\n1,1.5,-2,0.003\n2,4,5.25,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,0.003\n\"2\",4,5.25,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 0.003\n\"2\" 4 5.25 6\n",
        "# a,b,c\n1.5,-2,0.003\n4,5.25,6\n"}) {
    EXPECT_TRUE(close(vectors_in(form), clean, 0)) << form;
  }
}

TEST(Table, NeverReadsAHeaderOrIndexAsPixels) {
  const Matrix<float> pixels = random_matrix(3, 3072, 1);
  const std::string header =
      rows_as_text(Matrix<float>(tabulate(1, 3072, [](size_t, size_t j) { return j; }).view()));
  const std::string indexed = rows_as_text(pixels, [](size_t i) { return text(i, ','); });
  const Dataset clean = parse_dataset(rows_as_text(pixels), "x.csv");
  EXPECT_EQ(first_image(clean)(1, 2, 3), pixels(0, 1024 + 2 * 32 + 3));
  for (const std::string& form :
       {header + rows_as_text(pixels), indexed, text(',', header, indexed)})
    EXPECT_EQ(parse_dataset(form, "x.csv").digest, clean.digest);
}

TEST(Table, NamesWhatIsAmbiguous) {
  EXPECT_REFUSAL(vectors_in("0,1,2\n1.5,2,3\n"), "--header");
  EXPECT_EQ(vectors_in("0,1,2\n1.5,2,3\n", {.table = {.header = Presence::no}}).rows(), 2U);
  EXPECT_REFUSAL(vectors_in("1,5.5\n2,7\n3,1\n"), "--index");
  EXPECT_EQ(vectors_in("1,5.5\n2,7\n3,1\n", {.table = {.index = Presence::yes}}).cols(), 1U);
}

TEST(Table, NamesTheRowOfAFault) {
  EXPECT_REFUSAL(vectors_in("5,2,3\n4,5\n7,8,9\n"), "x.csv, row 2: 2 values");
  EXPECT_REFUSAL(vectors_in("5,2\n4,5,6\n7,8,9\n"), "x.csv, row 1");
  EXPECT_REFUSAL(vectors_in("5,2,3\n\n4,nan,6\n"), "row 3, column 2");
  EXPECT_REFUSAL(vectors_in("5,2,3\n4,,6\n"), "missing");
  EXPECT_REFUSAL(vectors_in("5,2,3\n4,1e99,6\n"), "finite");
  EXPECT_REFUSAL(vectors_in(""), "x.csv");
}

TEST(Table, ReadsBackAnyFloatExactly) {
  Matrix<float> x = random_matrix(50, 9, 1);
  Random random(2);
  for (float& value : x.flat()) value *= static_cast<float>(std::pow(10, random.uniform(-30, 30)));
  EXPECT_TRUE(close(vectors_in(rows_as_text(x)), x, 0));
}

TEST(Pixels, BytesEqualFractionsAndOtherScalesAreRefused) {
  Matrix<float> bytes = random_matrix(2, 3072, 1, 0, 255), fractions = bytes;
  for (size_t i = 0; i < bytes.flat().size(); ++i)
    fractions.flat()[i] = (bytes.flat()[i] = std::round(bytes.flat()[i])) / 255;
  const Dataset training = parse_dataset(rows_as_text(fractions), "a.csv");
  EXPECT_EQ(parse_dataset(rows_as_text(bytes), "b.csv").digest, training.digest);
  EXPECT_REFUSAL(parse_dataset(rows_as_text(random_matrix(2, 3072, 2, -0.1, 0.1)), "c.csv")
                     .require_like(training.profile),
                 "different scale");
}

TEST(Pixels, InterleavedRowsAreNeverMisread) {
  const ImageSet images = std::get<ImageSet>(synthetic_dataset(2, 5, 1).samples);
  const std::string file = rows_as_text(collect_rows(images.map([](const Image& image) {
    return to_matrix(transposed(View(image.flat().data(), 3, 1024)));
  })));
  EXPECT_REFUSAL(parse_dataset(file, "x.csv"), "--layout");
  EXPECT_EQ(first_image(parse_dataset(file, "x.csv", {.layout = PixelLayout::interleaved})),
            images[0]);
}

TEST(LabelFile, ReadsEverySavedFormAlike) {
  for (const char* form :
       {"Id,Prediction\n1,3\n2,0\n3,7\n", "ID,prediction\r\n3,7\r\n1,3\r\n2,0", "1,3\n2,0\n3,7\n",
        "3\n0\n7\n", "label\n3.0\n0.0\n7.0\n", "Id;Prediction\n1;3,0\n2;0\n3;7\n",
        ",Id,Prediction\n0,1,3\n1,2,0\n2,3,7\n",
        "\"Id\",\"Prediction\"\n\"1\",\"3\"\n\"2\",\"0\"\n\"3\",\"7\"\n",
        "Prediction,Id\n7,3\n3,1\n0,2\n", "Labels\nId,Prediction\n1,3\n2,0\n3,7\n",
        "3.000e+00\n0.000e+00\n7.000e+00\n"}) {
    EXPECT_EQ(labels_in(form), (Names{"3", "0", "7"})) << form;
  }
}

TEST(LabelFile, RefusesRepeatedAndMissingIds) {
  EXPECT_REFUSAL(labels_in("Id,Prediction\n1,3\n1,0\n3,7\n"), "row 3: Id '1' is repeated");
  EXPECT_REFUSAL(labels_in("Id,Prediction\n1,3\n4,0\n3,7\n"), "Id '2' is missing");
  EXPECT_REFUSAL(labels_in("Id,Prediction\n1,3\n2,\n3,7\n"), "label is missing");
  EXPECT_REFUSAL(labels_in("3\n0\n"), "2 labels");
  EXPECT_REFUSAL(labels_in("Id,Prediction\n1,3\n2,#DIV/0!\n3,7\n"), "label is missing");
  EXPECT_REFUSAL(labels_in("Id\n1\n2\n3\n"), "no column of labels");
  EXPECT_REFUSAL(labels_in(join(Names(30, "1"), "\n") + "\nl\n"),
                 "row 31: the label 'l' is not a number");
}

TEST(LabelFile, NamesComeBackAsTheyWentInAndStayText) {
  const Names names{"=1+1", "a, \"b\"", "chaté"};
  const std::string file = submission_text(row_ids(3), names);
  EXPECT_EQ(labels_in(file), names);
  EXPECT_TRUE(contains(file, "'=1+1"));
}

TEST(Csv, ReadsDecimalsOfEveryLengthAsTheStandardLibraryDoes) {
  Random random(1);
  std::vector<std::string> cells;
  std::vector<float> expected;
  for (size_t k = 0; k < 2000; ++k) {
    std::string cell = text(k % 2 == 0 ? "" : "-", 1 + random.below(300), '.');
    for (size_t digit = 0; digit < k % 21; ++digit) cell += text(random.below(10));
    if (k % 5 == 0) cell += text("e-", random.below(12));
    cells.push_back(cell);
    expected.push_back(static_cast<float>(std::stod(cell)));
  }
  const std::string line = join(cells, ",");
  std::vector<float> values(cells.size());
  ASSERT_TRUE(Csv(line, "x").read_plain(0, values.data(), values.size()));
  EXPECT_EQ(values, expected);
}

}  // namespace
}  // namespace mercer
