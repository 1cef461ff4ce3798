#include "mercer/io/image_file.h"
#include "support.h"

namespace mercer {
namespace {

using namespace std::string_literals;

Matrix<float> grey_in(std::string_view file) {
  return Matrix<float>(decode_image(file, "x").plane(0));
}

/// stb does not check the checksums, which are left blank.
std::string png_chunk(const std::string& name, const std::string& content) {
  return "\0\0\0"s + static_cast<char>(content.size()) + name + content + "----";
}

std::string exif_saying(char orientation) {
  return "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s;
}

std::string one_code(char table, char symbol) {
  return "\xff\xc4\0\x14"s + table + '\1' + std::string(15, '\0') + symbol;
}

/// Two 8x8 blocks, black and white, side by side. Every step of its quantisation is 8, and its
/// codes are a 0 for a difference of eight bits and a 0 for the end of a block.
std::string two_block_jpeg(const std::string& segments) {
  return "\xff\xd8" + segments + "\xff\xdb\0\x43\0"s + std::string(64, 8) +
         "\xff\xc0\0\x0b\x08\0\x08\0\x10\1\1\x11\0"s + one_code(0, 8) + one_code(16, 0) +
         "\xff\xda\0\x08\1\1\0\0\x3f\0\x3f\x9f\xef\xff\xd9"s;
}

TEST(ImageFile, ReadsSixteenBitsAndEveryPnm) {
  const std::string lines = "\0\0\0\0\x64\0\0\xc8\xff\xff"s;
  const std::string png = "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", "\0\0\0\2\0\0\0\2\x10\0\0\0\0"s) +
                          png_chunk("IDAT", "\x78\1\1\x0a\0\xf5\xff"s + lines + "----") +
                          png_chunk("IEND", "");
  const Matrix<float> deep{{0, 100 / 65535.0F}, {200 / 65535.0F, 1}};
  EXPECT_EQ(grey_in(png), deep);
  EXPECT_EQ(grey_in("P5 2 2 65535\n\0\0\0\x64\0\xc8\xff\xff"s), deep);
  EXPECT_EQ(grey_in("P2\n# note\n2 1\n4\n1 4\n"), (Matrix<float>{{0.25F, 1}}));
  EXPECT_EQ(grey_in("P5 2 1 20\n\x0a\x14"), (Matrix<float>{{0.5F, 1}}));
  EXPECT_EQ(grey_in("P1 2 2 1001"), (Matrix<float>{{0, 1}, {1, 0}}));
  EXPECT_EQ(grey_in("P4 2 2\n\x80\x40"), (Matrix<float>{{0, 1}, {1, 0}}));
  EXPECT_EQ(decode_image("P3 1 1 4 1 2 3", "x"), Image({1, 1, 3}, std::vector{0.25F, 0.5F, 0.75F}));
}

TEST(ImageFile, RefusesEveryTruncatedFormat) {
  const std::string bmp = "BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\4\0\0\0\1\0\0\0\1\0\x18\0"s +
                          std::string(24, '\0') + std::string(12, '\xff');
  const std::string gif = "GIF89a\1\0\1\0\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s;
  for (const std::string& file :
       {bmp, gif, "P5 4 1 255\n\xff\xff\xff\xff"s, "P2 3 1 1 1 1 1"s, two_block_jpeg("")}) {
    EXPECT_EQ(std::ranges::max(grey_in(file).flat()), 1);
    EXPECT_REFUSAL(grey_in(file.substr(0, file.size() - 3)), "truncated");
  }
}

TEST(ImageFile, StandsUprightAsExifSays) {
  const std::string png = encode_png(Image({2, 2, 1}, std::vector{0.2F, 0.4F, 0.6F, 0.8F}));
  const float a = 0.2F, b = 0.4F, c = 0.6F, d = 0.8F;
  const std::vector<Matrix<float>> turned{{{a, b}, {c, d}}, {{b, a}, {d, c}}, {{d, c}, {b, a}},
                                          {{c, d}, {a, b}}, {{a, c}, {b, d}}, {{c, a}, {d, b}},
                                          {{d, b}, {c, a}}, {{b, d}, {a, c}}};
  for (char turn = 1; turn <= 8; ++turn)
    EXPECT_EQ(grey_in(std::string(png).insert(33, png_chunk("eXIf", exif_saying(turn)))),
              turned[turn - 1]);
  const Matrix<float> photo =
      grey_in(two_block_jpeg("\xff\xe1\0\x1e"s + "Exif\0\0"s + exif_saying(6)));
  ASSERT_EQ(photo.rows(), 16U);
  EXPECT_EQ(photo(0, 0), 0);
  EXPECT_EQ(photo(15, 0), 1);
}

TEST(ImageFile, InkShowsOnATransparentGround) {
  const auto drawn = [](float ink) {
    return grey_in(encode_png(Image({1, 3, 2}, std::vector{ink, ink, ink, 1.0F, 0.2F, 0.0F})));
  };
  EXPECT_TRUE(close(drawn(0), Matrix<float>{{0, 0.8F, 1}}, 1e-6));
  EXPECT_TRUE(close(drawn(1), Matrix<float>{{1, 0.2F, 0}}, 1e-6));
}

TEST(ImageFile, IsAnInputOnItsOwn) {
  const Dataset data = parse_dataset(two_block_jpeg(""), "holiday/photo.jpg");
  EXPECT_EQ(data.ids, Names{"photo.jpg"});
  EXPECT_EQ(first_image(data).shape(), (Shape{8, 16, 1}));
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

TEST(ImageFolder, SaysWhatItLeavesOutAndSpellsClassesAsFilesDo) {
  const Folder folder;
  folder.write("1.0/a.jfif", two_block_jpeg(""));
  folder.write("2/b.pgm", "P2 1 1 1 1");
  folder.write("3/c.tiff", "II*");
  const Dataset data = read_dataset(folder.path);
  EXPECT_EQ(row_labels(data), (Names{"1", "2"}));
  EXPECT_TRUE(contains(data.summary(), "left out: '3/c.tiff'"));
  EXPECT_TRUE(contains(join(data.notes.warnings, ""), "'3' is no class"));
}

TEST(ImageFolder, KeepsManyImagesApartAndGroupsThoseThatAreAlikeInAnyFormat) {
  const Folder folder;
  constexpr size_t count = 24, area = 1'000'000;
  for (size_t k = 0; k < count; ++k)
    folder.write(text("a/", k, ".pgm"),
                 "P5 1000 1000 255\n" + std::string(area, static_cast<char>(k)));
  folder.write("b/black.png", encode_png(Image({1000, 1000, 1})));
  const Dataset data = read_dataset(folder.path);
  for (size_t k = 0; k < count; ++k) {
    const Image image = std::get<ImageSet>(data.samples)[k];
    EXPECT_EQ(image.flat().front(), static_cast<float>(k) / 255);
    EXPECT_EQ(image.flat().back(), static_cast<float>(k) / 255);
  }
  Indices groups = all_indices(count);
  groups.push_back(0);
  EXPECT_EQ(data.labels.groups, groups);
}

TEST(ImageFolder, NamesClassesAndIdsInUtf8) {
  const Folder folder;
  folder.write("été/1.pgm", "P2 1 1 1 1");
  folder.write("猫/🐈.pgm", "P2 1 1 1 0");
  const Dataset data = read_dataset(folder.path);
  EXPECT_EQ(data.ids, (Names{"été/1.pgm", "猫/🐈.pgm"}));
  EXPECT_EQ(row_labels(data), (Names{"été", "猫"}));
}

TEST(ImageFolder, PairsNumberedFilesWithTheirLabels) {
  const Folder folder;
  std::string by_stem = "Id,label\n";
  for (size_t k = 12; k > 0; --k) {
    folder.write(text(k, ".pgm"), text("P2 1 1 12 ", k));
    by_stem += text(k, ',', k, '\n');
  }
  for (const std::string& labels : {join(row_ids(12), "\n"), by_stem}) {
    Dataset data = read_dataset(folder.path);
    data.label_from(parse_labels(Csv(labels, "y")));
    EXPECT_EQ(data.ids[9], "10.pgm");
    EXPECT_EQ(row_labels(data), row_ids(12));
  }
}

TEST(ImageFile, ConvertsAJpegsColoursByHand) {
  // One block, with Y = 64, Cb = 64 and Cr = 192.
  const std::string jpeg = "\xff\xd8\xff\xdb\0\x43\0"s + std::string(64, 4) +
                           "\xff\xc0\0\x11\x08\0\x08\0\x08\3\1\x11\0\2\x11\0\3\x11\0"s +
                           one_code(0, 8) + one_code(16, 0) +
                           "\xff\xda\0\x0c\3\1\0\2\0\3\0\0\x3f\0\x3f\x8f\xe4\x03\xff\xd9"s;
  at_every_level([&] {
    const Image image = decode_image(jpeg, "x");
    EXPECT_EQ(Matrix<float>(image.plane(0)), Matrix<float>(8, 8, 154 / 255.0F));
    EXPECT_EQ(Matrix<float>(image.plane(1)), Matrix<float>(8, 8, 40 / 255.0F));
    EXPECT_EQ(Matrix<float>(image.plane(2)), Matrix<float>(8, 8, 0));
  });
}

TEST(ImageFolder, DecodesAnImageOfBytesOnceAndAnyOtherEachTime) {
  const Folder folder;
  folder.write("a.pgm", "P2 2 1 255 7 200");
  folder.write("b.pgm", "P2 2 1 1000 7 200");
  const auto images = std::get<ImageSet>(read_dataset(folder.path).samples);
  std::filesystem::remove(folder / "a.pgm");
  EXPECT_EQ(flat_pixels(images[0]), (Matrix<float>{{7 / 255.0F, 200 / 255.0F}}));
  EXPECT_TRUE(close(flat_pixels(images[1]), Matrix<double>{{0.007, 0.2}}, 1e-7));
}

}  // namespace
}  // namespace mercer
