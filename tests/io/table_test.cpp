#include <iomanip>

#include "mercer/io/label_file.h"
#include "support.h"

namespace mercer {
namespace {

Matrix<float> vectors_in(std::string_view bytes, const ReadOptions& options = {}) {
  return vectors_of(parse_dataset(bytes, "x.csv", options));
}

Names labels_in(std::string_view bytes) {
  return parse_labels(Csv(bytes, "y.csv")).labels_of(row_ids(3), "x.csv");
}

TEST(Table, ReadsEverySavedFormAlike) {
  const Matrix<float> clean{{1.5F, -2, 0.003F}, {4, 5.25F, 6}};
  for (const char* form :
       {"1.5,-2,3e-3\n4,5.25,6\n", "1.5,-2,3.000000e-03,\n4,5.25,6,\n",
        "1.5,-2,0.003\r\n4,5.25,6\r\n", "1.5,-2,.003\r4,5.25,6\r", "\uFEFF1.5,-2,0.003\n4,5.25,6",
        "\n1.5,-2,0.003\n\n4,5.25,6\n,,\n\n", "\"1.5\",\"-2\",\"0.003\"\n\"4\",\"5.25\",\"6\"\n",
        "+1.5, -2, +3E-3\n+4, 5.25, 6\n", "  1.5  -2 0.003\n 4 5.25   6\n",
        "1.5\t-2\t0.003\n4\t5.25\t6\n", "1.5;-2;0.003\n4;5.25;6\n", "1,5;-2;0,003\n4;5,25;6\n",
        "My features\na,b,c\n1.5,-2,0.003\n4,5.25,6\n", ",0,1,2\n0,1.5,-2,0.003\n1,4,5.25,6\n",
        "Id,a,b,c\n1,1.5,-2,0.003\n2,4,5.25,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,0.003\n\"2\",4,5.25,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 0.003\n\"2\" 4 5.25 6\n",
        "# a,b,c\n1.5,-2,0.003\n4,5.25,6\n", "Title,,\n,,\n1.5,-2,0.003\n4,5.25,6\n"}) {
    EXPECT_TRUE(close(vectors_in(form), clean, 0)) << form;
  }
}

TEST(Table, AColumnThatCountsTheRowsIsNoSilentFeatureWhereverItStands) {
  std::string table = "a,number,b\n";
  for (size_t i = 1; i <= 10; ++i) table += text("0.5,", i, ",7\n");
  EXPECT_REFUSAL(vectors_in(table), "--id-column 2 or --id-column none");
  EXPECT_EQ(vectors_in(table, {.table = {.id_column = "number"}}).cols(), 2U);
  EXPECT_EQ(vectors_in(table, {.table = {.id_column = "none"}}).cols(), 3U);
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
  EXPECT_REFUSAL(vectors_in("1,5.5\n2,7\n3,1\n"), "--id-column 1 or --id-column none");
  EXPECT_EQ(vectors_in("1,5.5\n2,7\n3,1\n", {.table = {.id_column = "1"}}).cols(), 1U);
}

TEST(Table, AsksAboutARowThatMayBeAnAxis) {
  const std::string spectra = "400,410,420\n512,3.5,0.25\n7,900,1\n";
  EXPECT_REFUSAL(vectors_in(spectra), "--header");
  EXPECT_REFUSAL(vectors_in("1990,2005\n1,2\n2.5,1\n3,3\n"), "--header");
  const Dataset training = parse_dataset(spectra, "a", {.table = {.header = Presence::yes}});
  EXPECT_EQ(vectors_in("420,400,410\n3,1,2\n", {.like = training.profile}),
            (Matrix<float>{{1, 2, 3}}));
  EXPECT_EQ(vectors_in("400,410,label\n1,2,a\n"), (Matrix<float>{{1, 2}}));
}

TEST(Table, MatchesTestColumnsByName) {
  const ReadOptions like{.like =
                             parse_dataset("name,height,weight,kind\nann,170,60,a\n", "a",
                                           {.table = {.id_column = "name", .label_column = "kind"}})
                                 .profile};
  for (const char* form : {"weight,height\n60,170\n", "Weight,note,height,kind\n60,x,170,\n",
                           "170,60\n", "bob,170,60\n", "bob,170,60,b\n", "0,1,label\n170,60,\n"})
    EXPECT_EQ(vectors_in(form, like), (Matrix<float>{{170, 60}})) << form;
  EXPECT_EQ(parse_dataset("weight,age,name,height\n60,9,bob,170\n", "b", like).summary(),
            "b: 1 row, vectors of 2 values; Ids from column 'name'; left out: column 'age'");
  EXPECT_REFUSAL(vectors_in("height,mass\n170,60\n", like), "no column 'weight'");
  const InputProfile numbered = parse_dataset(",0,1\n0,5,6\n", "a").profile;
  EXPECT_REFUSAL(parse_dataset(",0,1,2\n0,5,6,7\n", "b", {.like = numbered}).require_like(numbered),
                 "vectors of 3");
}

TEST(Table, NeverTakesLabelsOrIdsAsValues) {
  for (const char* form :
       {"# a,b,label\n5,6,1\n7,8,0\n", "# a,b,label\n5 6 1\n7 8 0\n",
        "category,b,label\n5,6,1\n7,8,0\n", "sample_id,a,b,class\n11,5,6,1\n12,7,8,0\n",
        "a,PassengerId,b,target\n5,892,6,1\n7,893,8,0\n",
        ",Unnamed: 0,index,a,b,label\n0,0,0,5,6,1\n1,1,1,7,8,0\n",
        ",a,b,label\n0,5,6,1\n0,7,8,0\n"}) {
    const Dataset data = parse_dataset(form, "x");
    EXPECT_EQ(vectors_of(data), (Matrix<float>{{5, 6}, {7, 8}})) << form;
    EXPECT_EQ(row_labels(data), (Names{"1", "0"})) << form;
  }
  const std::string twice = "a,label,target\n5,1,1\n7,0,0\n";
  EXPECT_REFUSAL(vectors_in(twice), "--label-column");
  EXPECT_EQ(vectors_in(twice, {.table = {.label_column = "target"}}), (Matrix<float>{{5}, {7}}));
  EXPECT_REFUSAL(vectors_in("shop_id,a\n5,1\n5,2\n"), "--id-column");
  EXPECT_EQ(vectors_in("shop_id,a\n5,1\n5,2\n", {.table = {.id_column = "none"}}).cols(), 2U);
  EXPECT_EQ(vectors_in("acid,valid\n5,True\n7,False\n"), (Matrix<float>{{5, 1}, {7, 0}}));
  EXPECT_REFUSAL(vectors_in("No,a\n" + rows_as_text(random_matrix(40, 1, 1),
                                                    [](size_t i) { return text(892 + i, ','); })),
                 "--id-column 1");
}

TEST(Table, ReadsPublishedTablesWithOneOption) {
  const std::string sonar = "0.5,0.25,target\n0.75,0.5,rock\n0.25,1,target\n";
  EXPECT_REFUSAL(vectors_in(sonar), "--label-column 3");
  EXPECT_EQ(row_labels(parse_dataset(sonar, "x", {.table = {.label_column = "3"}})),
            (Names{"target", "rock", "target"}));
  const std::string digits = "7,0,255,51,0\n2,0,0,0,255\n";
  EXPECT_REFUSAL(parse_dataset(digits, "x", {.shape = {2, 2, 1}}), "--label-column");
  const Dataset data =
      parse_dataset(digits, "x", {.shape = {2, 2, 1}, .table = {.label_column = "1"}});
  EXPECT_EQ(first_image(data)(0, 1, 0), 0.2F);
  EXPECT_EQ(row_labels(data), (Names{"7", "2"}));
  EXPECT_REFUSAL(vectors_in("a,kind\n1,2\n", {.table = {.label_column = "knid"}}),
                 "did you mean 'kind'");
}

TEST(Table, KeepsEveryRowInItsPlace) {
  EXPECT_REFUSAL(vectors_in("5,2\n,\n4,7\n"), "row 2: every value is missing");
  EXPECT_REFUSAL(vectors_in("a\n\"\"\n4\n"), "row 2: every value is missing");
  const Dataset data = parse_dataset("Title\nId,a,b\n7,5,2\n,,\n9,4,7\n", "x");
  EXPECT_EQ(data.ids, (Names{"7", "9"}));
  EXPECT_TRUE(contains(data.summary(), "left out: the title in row 1, the empty row 4"));
  EXPECT_EQ(row_labels(parse_dataset("a,label\n5,\"two\n\nlines\"\n7,5\" disk\n", "x")),
            (Names{"two\n\nlines", "5\" disk"}));
  EXPECT_REFUSAL(vectors_in("a,label\n5,\"x\ny\"\n?,z\n"), "row 4, column 1");
  EXPECT_REFUSAL(vectors_in("a,label\n5,\"x\n6,y\n7,\"z\n"), "never closed");
}

TEST(Table, DifferencesThatRoundingLosesAreNoticed) {
  const auto warnings = [](const char* bytes) {
    return join(parse_dataset(bytes, "x").notes.warnings, "");
  };
  const char* times = "a,time\n5,1700000001\n7,1700000002\n";
  EXPECT_REFUSAL(warnings(times), "column 'time'");
  const InputProfile years_apart =
      parse_dataset("a,time\n5,1600000000\n7,1800000000\n", "x").profile;
  EXPECT_EQ(parse_dataset(times, "x", {.like = years_apart}).size(), 2U);
  EXPECT_TRUE(contains(warnings("a,p\n5,1e-60\n7,3e-60\n"), "column 'p'"));
  EXPECT_REFUSAL(warnings("1 2:1700000001\n2 2:1700000002\n"), "index 2");
  EXPECT_EQ(warnings("a,b,c\n1700000001,0.3,0\n1800000001,0.30000000000000004,0\n"), "");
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

Dataset labelled(std::string_view table, std::string_view labels, bool in_file_order = false) {
  Dataset data = parse_dataset(table, "x");
  data.label_from(parse_labels(Csv(labels, "y")), in_file_order);
  return data;
}

TEST(LabelFile, FindsTheHeaderAboveWords) {
  for (const char* form :
       {"Prediction,Id\ncat,1\ndog,2\ncat,3\n", "label\ncat\ndog\ncat\n",
        "sep=,\nlabel,remarks\ncat,ok\ndog,ok\ncat,ok\n", "# Id,label\n1,cat\n2,dog\n3,cat\n",
        "a,b,class\n5,6,cat\n7,8,dog\n5,9,cat\n"})
    EXPECT_EQ(labels_in(form), (Names{"cat", "dog", "cat"})) << form;
  EXPECT_EQ(parse_labels(Csv("file,kind\na,cat\nb,dog\nc,cat\nd,dog\n", "y")).ids,
            (Names{"a", "b", "c", "d"}));
}

TEST(LabelFile, MatchesAShuffledIndexAndKeepsIt) {
  const std::string labels = ",label\n2,c\n0,a\n1,b\n";
  const Dataset data = labelled(",v\n1,7\n2,8\n0,5\n", labels);
  EXPECT_EQ(data.ids, (Names{"1", "2", "0"}));
  EXPECT_EQ(row_labels(data), (Names{"b", "c", "a"}));
  EXPECT_REFUSAL(labelled("v\n8\n5\n7\n", labels), "--id-column none");
  EXPECT_REFUSAL(labelled("v\n8\n5\n7\n", "2,c\n0,a\n1,b\n"), "--id-column none");
  EXPECT_EQ(row_labels(labelled("v\n8\n5\n7\n", labels, true)), (Names{"c", "a", "b"}));
}

TEST(LabelFile, GivesItsIdsToRowsThatHaveNone) {
  const Dataset data = labelled("v\n8\n5\n", "Id,label\n1,b\n0,a\n");
  EXPECT_EQ(data.ids, (Names{"0", "1"}));
  EXPECT_EQ(row_labels(data), (Names{"a", "b"}));
  EXPECT_EQ(parse_dataset("v\n4\n", "t", {.like = data.profile}).ids, Names{"0"});
}

TEST(LabelFile, AnIndexDoesNotRenumberTheChallenge) {
  const std::string images =
      rows_as_text(random_matrix(2, 3072, 1), [](size_t i) { return text(i, ','); });
  for (const char* form : {"Id,Prediction\n2,b\n1,a\n", ",Prediction\n0,a\n1,b\n"}) {
    EXPECT_EQ(labelled(images, form).ids, (Names{"1", "2"}));
    EXPECT_EQ(row_labels(labelled(images, form)), (Names{"a", "b"}));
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

TEST(Csv, ReadsExponentsAndNearTiesAsTheStandardLibraryDoes) {
  Random random(2);
  std::vector<std::string> cells{
      "0",        "-0.0",  "1.",      "1E3",     "1e5",          "1e+005",
      "16777217", "1e-45", "1.1e-38", "3.4e+38", "123456789012", "0.000000000000000000000000012"};
  for (size_t k = 0; k < 3000; ++k) {
    const auto low = static_cast<float>(random.normal() * std::pow(10, random.uniform(-30, 25)));
    const double tie = (double{low} + std::nextafter(low, HUGE_VALF)) / 2;
    cells.push_back(text(std::scientific, std::setprecision(static_cast<int>(k % 20)), tie));
  }
  const std::string line = join(cells, ",");
  std::vector<float> values(cells.size());
  ASSERT_TRUE(Csv(line, "x").read_plain(0, values.data(), values.size()));
  for (size_t i = 0; i < cells.size(); ++i)
    ASSERT_EQ(values[i], static_cast<float>(std::stod(cells[i]))) << cells[i];
  for (const char* wrong : {"1,-", "1,1e+", "1,1.2.3", "1,4e+38", "1,1e+1x"})
    EXPECT_FALSE(Csv(wrong, "x").read_plain(0, values.data(), 2)) << wrong;
}

}  // namespace
}  // namespace mercer
