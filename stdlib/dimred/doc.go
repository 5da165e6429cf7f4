// Package dimred reduces the dimension of data: it turns a matrix with many
// columns into one with few, keeping what each method holds to be important.
//
// Every method is a function that returns a result and an error. These rules
// hold for all of them:
//
//   - Input is any mat.Matrix with one sample in each row. It is never changed.
//     The names of its rows and columns, as package labeled reads them, reach the
//     result, and Transform checks those of the columns. A matrix with gonum's
//     DoNonZero stays sparse in SVD, PCA, the searches for neighbours, t-SNE and UMAP.
//   - The result's Embedding has one row for each sample, scaled as scikit-learn
//     scales it. Where the method can place new rows, the result is a [Transformer].
//   - Nil options, and any option left at zero, mean the default.
//   - The sign of an axis is arbitrary, so one rule fixes it: its entry of
//     greatest magnitude is positive, the first such entry if there is a tie. The
//     rule applies to the weights of the variables in a linear method, and
//     otherwise to the columns of the embedding. SNE, t-SNE and UMAP apply it to
//     their start, so that the steps shown to a callback lead to the result.
//   - The same input and seed give the same bits for any number of threads.
//   - Bad input, such as NaN, gives an error that names the cause. Messages count
//     rows and columns from 0, as At does.
//   - A call that can run long has a twin, such as [PCAContext], that stops when
//     its context is cancelled and reports to [WithProgress].
package dimred
