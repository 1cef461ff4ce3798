#include "mercer/core/hash.h"
#include "mercer/io/archive.h"
#include "mercer/io/image_file.h"
#include "mercer/io/npy.h"
#include "mercer/io/row_writer.h"
#include "support.h"

namespace mercer {
namespace {

template <class T>
std::string npy_file(const std::string& type, bool fortran, const std::string& shape,
                     const std::vector<T>& values) {
  const std::string header =
      text("{'descr': '", type, "', 'fortran_order': ", fortran ? "True" : "False", ", 'shape': (",
           shape, "), }\n");
  return text("\x93NUMPY\x01", '\0', static_cast<char>(header.size()), '\0', header,
              bytes_of(std::span(values)));
}

TEST(Npy, ReadsEachTypeInEitherOrder) {
  for (const std::string& file : {npy_file<float>("<f4", false, "2, 3", {1, 2, 3, 4, 5, 6}),
                                  npy_file<double>("<f8", true, "2, 3", {1, 4, 2, 5, 3, 6}),
                                  npy_file<uint8_t>("|u1", true, "2, 3", {1, 4, 2, 5, 3, 6})}) {
    EXPECT_TRUE(close(read_npy(file, "x").values, Matrix<float>{{1, 2, 3}, {4, 5, 6}}, 0));
  }
}

TEST(Npy, FourAxesAreImagesAndThreeAreDescriptors) {
  const Dataset images = parse_dataset(
      npy_file<uint8_t>("|u1", false, "1, 2, 1, 3", {0, 51, 102, 153, 204, 255}), "x.npy");
  EXPECT_FLOAT_EQ(std::get<ImageSet>(images.samples)[0](1, 1, 0), 0.8F);
  const Dataset sets =
      parse_dataset(npy_file<float>("<f4", false, "1, 2, 3", {1, 2, 3, 4, 5, 6}), "x.npy");
  EXPECT_EQ(std::get<DescriptorSets>(sets.samples)[0].values(1, 0), 4);
}

TEST(Npy, RefusesSizesThatTheFileCannotJustify) {
  EXPECT_REFUSAL(read_npy(npy_file<float>("<f4", false, "4000000000, 4000000000", {1}), "x.npy"),
                 "x.npy");
  EXPECT_REFUSAL(read_npy(npy_file<float>("<f4", false, "1, 2", {1, NAN}), "x.npy"), "row 1");
}

TEST(Cifar, ReadsLabelsAndPlanes) {
  std::string batch = "\x07" + std::string(3072, '\0');
  batch[1 + 1024 + 33] = '\xff';
  const Dataset data = parse_dataset(batch, "a.bin");
  EXPECT_EQ(data.labels.names[0], "7");
  EXPECT_EQ(std::get<ImageSet>(data.samples)[0](1, 1, 1), 1);
  EXPECT_REFUSAL(parse_dataset(batch + "x", "a.bin"), "not a whole CIFAR-10 batch");
}

TEST(RowWriter, EachFormatReadsBack) {
  const Folder folder;
  const Matrix<float> x{{0.1F, 0, -3}, {7, 1e-9F, 2}};
  for (const char* name : {"x.npy", "x.csv", "x.libsvm"}) {
    RowWriter writer(folder / name, {2, 3}, Labels(std::vector<std::string>{"5", "-1"}));
    writer.write(x);
    writer.commit();
    EXPECT_TRUE(close(*std::get<2>(read_dataset(folder / name).samples), x, 0)) << name;
  }
  EXPECT_TRUE(folder.read("x.libsvm").starts_with("5 1:0.1 3:-3\n-1 1:7"));
}

TEST(ImageFolder, PassesOverStrayFilesAndNamesDamagedOnes) {
  const Folder folder;
  const Image colour = random_image({5, 7, 3}, 1);
  folder.write("cat/a.png", encode_png(colour));
  folder.write("dog/b.PNG", encode_png(random_image({9, 4, 1}, 2)));
  folder.write("dog/.DS_Store", "x");
  folder.write("dog/notes.txt", "x");
  const Dataset data = read_dataset(folder.path);
  EXPECT_EQ(data.labels.names, (std::vector<std::string>{"cat", "dog"}));
  EXPECT_TRUE(
      close(flat_pixels(std::get<ImageSet>(data.samples)[0]), flat_pixels(colour), 0.51 / 255));
  EXPECT_EQ(std::get<ImageSet>(data.samples)[1].shape(), (Shape{9, 4, 3}));
  folder.write("dog/c.png", encode_png(colour).substr(0, 60));
  EXPECT_REFUSAL(read_dataset(folder.path), "c.png");
}

TEST(OutputFile, LeavesTheEarlierFileUntilCommitted) {
  const Folder folder;
  folder.write("out", "earlier");
  OutputFile(folder / "out").write("unfinished");
  EXPECT_EQ(folder.read("out"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 1);
}

TEST(Archive, RoundTripsAndRefusesEveryDamage) {
  Matrix<float> x = random_matrix(3, 2, 1), y;
  std::string bytes;
  write_archive([&](std::string_view part) { bytes += part; },
                [&](Archive& archive) { archive(x); });
  const auto load = [&](const std::string& file) {
    read_archive(file, "m", [&](Archive& archive) { archive(y); });
  };
  load(bytes);
  EXPECT_TRUE(close(y, x, 0));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 4;
    EXPECT_REFUSAL(load(damaged), i < 8    ? "not a mercer model"
                                  : i < 12 ? "newer mercer"
                                           : "checksum");
    EXPECT_REFUSAL(load(bytes.substr(0, i)), i < 8 ? "not a mercer model" : "truncated");
  }
}

}  // namespace
}  // namespace mercer
