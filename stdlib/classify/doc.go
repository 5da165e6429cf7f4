// Package classify has two small classifiers, logistic regression and nearest
// neighbours, and the measures to judge them by. They serve to show how well an
// embedding keeps classes apart.
//
// Input is any mat.Matrix with one sample in each row, and is never changed.
// Labels are []int or []string. A model remembers the names of its classes, if
// it was given any, and scores by them. Nil options, and any option left at zero,
// mean scikit-learn's default. Each model has the method
//
//	Predict(X mat.Matrix) ([]int, error)
//
// through which package display draws its decision regions.
package classify
