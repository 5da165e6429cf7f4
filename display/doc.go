// Package display shows values in a notebook: tables, figures, rich text and
// progress bars.
//
// The last expression of a cell is shown by itself; [Show] shows more. Each
// figure is one call that returns a [Figure], whose setters chain:
//
//	display.Scatter(pca.Embedding, labels).Title("Wine").Axes("PC1", "PC2")
//
// A figure carries its own error, which showing or saving it returns.
//
// The package holds no output state. Each call that publishes has a twin that
// takes a context made by [WithFrontend], and a cell calls the twin without
// being asked. In an ordinary program those calls print text, and
// [Figure.Save] writes pictures.
package display
