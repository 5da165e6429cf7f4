// Package frame reads, tidies, combines and writes tables: CSV and other
// delimited text, JSON Lines, Excel workbooks and Parquet.
//
// A [Frame] has named columns of numbers or text, in which values may be
// missing. It never changes: each operation returns a new one. Rows count from
// 0, and a column may be named in any letter case as long as only one fits.
// Where a method takes a list of columns, an empty list means all that suit.
package frame
