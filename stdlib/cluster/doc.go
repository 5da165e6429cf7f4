// Package cluster sorts the rows of a matrix into groups: [KMeans] for a given
// number of round ones, [Hierarchical] for a tree of them, and [HDBSCAN] for
// dense ones of any shape among noise. [Silhouette] judges the outcome.
//
// These rules hold throughout:
//
//   - Input is any mat.Matrix with one sample in each row. It is never changed,
//     nor standardised: a column in large units outweighs the others.
//   - A result's Labels number the clusters from 0, largest first. Of two that
//     are equally large, the one with the earlier row comes first.
//   - Nil options, and any option left at zero, mean the default.
//   - The same input and seed give the same bits for any number of threads.
//   - Each call has a twin, such as [KMeansContext], that stops when its context
//     is cancelled.
package cluster
