// Package frame reads, tidies and writes tables: CSV and other delimited text,
// gzipped or not, and xlsx workbooks.
//
// A [Frame] has named columns of numbers or text, in which values may be
// missing. It never changes: each operation returns a new one. Rows count from
// 0, and a column may be named in any letter case as long as only one fits.
// Where a method takes a list of columns, an empty list means all that suit.
//
// Reading goes through four stages, each with its files:
//
//   - bytes become records (text.go, stream.go, scanner.go, separator.go;
//     xlsx.go, cellkind.go),
//   - the first records show where the header and the data are (layout.go, header.go),
//   - the data is gathered by column (gather.go, plain.go), less any footer (footer.go),
//   - and each column gets its type (infer.go, number.go, date.go, missing.go).
//
// Whatever those stages skip or assume, they say in the frame's Notes, along
// with what looks doubtful (doubts.go).
package frame
