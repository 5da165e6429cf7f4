// Package datasets provides data to learn and experiment with: three classic
// tables built into the program, generators of simple shapes, the files of
// NumPy, Matrix Market and MNIST, and a split into training and test rows.
//
// Given the same seed, the generators return scikit-learn's points and Split
// returns scikit-learn's rows, so results can be compared with books and
// tutorials that use Python. A seed is a number from 0 to 4294967295.
//
// Every call returns fresh data, which the caller may change freely.
package datasets
