#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "core/matrix/file.h"
#include "core/matrix/hermitian.h"
#include "core/matrix/number.h"

namespace memlane::matrix {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// The rows, with " | " between them, or the message that the file is refused with.
std::string shown(std::string_view contents) {
  try {
    const Matrix matrix = parse(contents);
    const std::vector<double> dense = matrix.columnMajor();
    std::string text;
    for (int element = 0; element < matrix.rows * matrix.columns; ++element) {
      const int column = element % matrix.columns;
      if (element > 0) text += column == 0 ? " | " : " ";
      text += format(valueAt(dense, (column * matrix.rows) + (element / matrix.columns), matrix.isComplex),
                     matrix.isComplex);
    }
    return text;
  } catch (const MatrixError& error) {
    return error.what();
  }
}

std::string market(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

std::string npy(const std::string& type, const std::string& order, const std::string& shape, const std::string& data) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string refusal(std::string_view contents) {
  try {
    requireHermitian(parse(contents));
    return "";
  } catch (const MatrixError& error) {
    return error.what();
  }
}

TEST(MatrixMarket, MirrorsEachKindOfSymmetry) {
  EXPECT_EQ(shown(market("array real general\n2 2\n1\n2\n3\n4\n")), "1 3 | 2 4");
  EXPECT_EQ(shown(market("array real symmetric\n2 2\n1\n2\n3\n")), "1 2 | 2 3");
  EXPECT_EQ(shown(market("array integer skew-symmetric\n2 2\n5\n")), "0 -5 | 5 0");
  EXPECT_EQ(shown(market("coordinate complex hermitian\n2 2 1\n2 1 1.5 2\n")), "0+0i 1.5-2i | 1.5+2i 0+0i");
  EXPECT_EQ(shown(market("coordinate pattern symmetric\n2 2 1\n1 2\n")), "0 1 | 1 0");
  EXPECT_EQ(shown(" %matrixmarket VECTOR coordinate real general\r\n%\r\n\r\n 2 1\r\n 2 +1.5D1"), "0 | 15");
}

TEST(MatrixMarket, KeepsTheOrderAndDuplicatesOfEachRow) {
  const Matrix matrix = parse(market("coordinate real general\n2 2 4\n2 2 1\n1 2 2\n2 1 3\n2 2 4\n"));
  EXPECT_THAT(matrix.rowOffsets, ElementsAre(0, 1, 4));
  EXPECT_THAT(matrix.columnIndices, ElementsAre(1, 1, 0, 1));
  EXPECT_THAT(matrix.columnMajor(), ElementsAre(0, 3, 2, 5));
  EXPECT_FALSE(matrix.isCanonical());
  EXPECT_TRUE(parse("1 2\n3 4").isCanonical());
}

TEST(MatrixMarket, NamesTheLineAndTheCause) {
  const std::string banner = market("coordinate real general\n");
  EXPECT_THAT(shown(banner + "2 2 1\n0 1 5\n"), HasSubstr("line 3: entry (0, 1) is outside"));
  EXPECT_THAT(shown(banner + "2 2 2\n1 1 5\n"), HasSubstr("ends after 1 of its 2 entries"));
  EXPECT_THAT(shown(banner + "2 2 1\n1 1 5\n2 2 5\n"), HasSubstr("line 4: there are more entries"));
  EXPECT_THAT(shown(banner + "2 2 1\n1 1 5,5\n"), HasSubstr("line 3: '5,5' is not a number"));
  EXPECT_THAT(shown(market("coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n")), HasSubstr("both sides"));
  EXPECT_THAT(shown(market("coordinate quaternion general\n")), HasSubstr("'quaternion'"));
}

TEST(Limits, RefuseAHeaderBeforeAllocating) {
  for (const std::string& file :
       {market("coordinate real general\n9000000000 2 1\n"), market("coordinate real general\n2 2 9000000000\n"),
        market("array real general\n4294967296 4294967296\n"), npy("<f8", "False", "(100000, 100000)", "")}) {
    EXPECT_THAT(shown(file), HasSubstr("past the limit"));
  }
}

TEST(Limits, RefuseATableFromItsFirstRowAndItsLength) {
  std::string file;
  for (int column = 1; column < 9000; ++column) file += "1 ";
  for (int row = 0; row < 9000; ++row) file += "1\n";
  EXPECT_THAT(shown(file), HasSubstr("81000000 entries are past the limit"));
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  for (const char* file : {
           "1.5,-2\n3,4000\n",
           "\ufeff1.5,-2\r\n3,4000\r\n,\r\n",
           "1.5\t-2\r3\t4000",
           "sep=;\n1,5;-2;;\n3;4.000;;\n",
           "1.5,\u22122\n3,4000\n",
           "1,5\t-2\n3\t4000\n",
           "\"1.5\",\"-2\"\n\"3\",\"4,000\"\n",
           "# saved by NumPy\n1.500000e+00 -2.000000e+00\n3.000000e+00 4.000000e+03\n",
           "   1.5000000e+00  -2.0000000e+00\n   3.0000000e+00   4.0000000e+03\n",
           "   1.5000000e+00\t  -2.0000000e+00\t\n   3.0000000e+00\t   4.0000000e+03\t\n",
           "Stiffness, in N/m\n\nx,y\n1.5, -2\n3, 4000\n",
           ",0,1\n0,1.5,-2\n1,3,4000\n",
           "\"\",\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",3,4000\n",
           "name,x,y\nfirst row,1.5,-2\nsecond row,3,4000\n",
           ",,\n,1.5,-2\n,3,4000\n",
       }) {
    EXPECT_EQ(shown(file), "1.5 -2 | 3 4000") << file;
  }
  EXPECT_EQ(shown("\xff\xfe"
                  "1\0\t\0"
                  "2\0\r\0\n\0"s),
            "1 2");
  EXPECT_EQ(shown(" (1.5e+00-2e+00j)  (0+-1e-01j)\n3+i 2i"), "1.5-2i 0-0.1i | 3+1i 0+2i");
}

TEST(Table, SaysWhyWhereItCannotBeSure) {
  EXPECT_THAT(shown("1\t2\n1,234\t5\n"), HasSubstr("line 2: '1,234' could have a decimal mark or a thousands mark"));
  EXPECT_THAT(shown("1,2\n3\n4,5\n"), HasSubstr("line 2: this row has 1 values"));
  EXPECT_THAT(shown("1,,2\n"), HasSubstr("line 1: value 2 is empty"));
  EXPECT_THAT(shown(",5,7\n1,2,3\n"), HasSubstr("line 1: the first cell is empty"));
  EXPECT_THAT(shown("1,2\n#DIV/0!,4\n"), HasSubstr("line 2: value 1, '#DIV/0!'"));
  EXPECT_THAT(shown("NA,NA\n3,4\n"), HasSubstr("line 1: value 1, 'NA'"));
  EXPECT_THAT(shown("x,2\n3,4\n"), HasSubstr("line 2: this row starts with a number, but the first starts with 'x'"));
  EXPECT_THAT(shown(""), HasSubstr("no rows"));
}

TEST(Npy, ReadsEitherOrderAndEitherEnd) {
  EXPECT_EQ(shown(npy("|i1", "False", "(2, 3)", "\1\2\3\4\5\xff")), "1 2 3 | 4 5 -1");
  EXPECT_EQ(shown(npy("|u1", "True", "(2, 3)", "\1\2\3\4\5\xff")), "1 3 5 | 2 4 255");
  EXPECT_EQ(shown(npy(">i2", "False", "(2,)", "\1\2\xff\xfe")), "258 | -2");
  EXPECT_EQ(shown(npy("<f2", "False", "()", "\0\xbe"s)), "-1.5");
  EXPECT_THAT(shown(npy("<f8", "False", "(2, 2)", "12345678")), HasSubstr("cut short"));
  EXPECT_THAT(shown(npy("|O", "False", "(2, 2)", "")), HasSubstr("'|O'"));
  EXPECT_THAT(shown(npy("<f8", "False", "(2, 2, 2)", "")), HasSubstr("3 dimensions"));
}

TEST(Files, ValuesReadBackExactlyInEveryFormat) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const bool isComplex = trial % 2 == 1;
    const std::size_t order = 1 + (random() % 4);
    std::vector<double> values(order * order * (isComplex ? 2 : 1));
    for (double& value : values) value = std::bit_cast<double>(random() & ~(1ULL << 52));
    for (const char* name : {"v.mtx", "v.npy", "v.csv", "v.tsv", "v.txt"}) {
      ASSERT_EQ(parse(serialize(name, values, order, isComplex)).columnMajor(), values) << name;
    }
  }
}

TEST(Files, DamagedOnesAreReadOrRefusedButNeverCrash) {
  std::mt19937 random(4);
  const std::vector<double> values{1, 2.5, -3, 4e10, 5, 6, 7, 8};
  for (int trial = 0; trial < 5000; ++trial) {
    std::string file = serialize(std::array{"v.mtx", "v.npy", "v.csv"}[trial % 3], values, 2, true);
    for (int edit = 0; edit < 3; ++edit) file[random() % file.size()] = ",;\t \n\"-+.(0:i'"[random() % 14];
    EXPECT_NO_THROW(shown(file.substr(0, file.size() - (random() % 4))));
  }
}

TEST(Hermitian, NamesTheOffendingEntry) {
  EXPECT_EQ(refusal("1 2\n2.0000000000000004 1"), "");
  EXPECT_EQ(refusal("1 1+2i\n1-2i 1"), "");
  EXPECT_THAT(refusal("1 2 3\n4 5 6"), HasSubstr("2 rows and 3 columns"));
  EXPECT_THAT(refusal("1 2\n3 1"), HasSubstr("row 1, column 2 holds 2, but row 2, column 1 holds 3"));
  EXPECT_THAT(refusal("1 2\n2 NaN"), HasSubstr("row 2, column 2 holds nan"));
  EXPECT_THAT(refusal("1+1i 0\n0 1"), HasSubstr("row 1, column 1 holds 1+1i, which is not real"));
}

}  // namespace
}  // namespace memlane::matrix
