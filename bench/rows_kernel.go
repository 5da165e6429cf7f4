package main

func init() {
	const goSmall, pythonSmall = "x{i} := {i} + 1", "x{i} = {i} + 1"
	register(
		// A comment, because clients never send a cell with nothing in it, and IPython skips one.
		roundTripRow("kernel-empty", "Empty cell", 2, 20, "// {i}", "# {i}"),
		roundTripRow("kernel-small", "Small assignment", 1, 20, goSmall, pythonSmall),
		roundTripRow("kernel-empty-late", "Empty cell, after 2,000 cells", 2, 2000, "// {i}", "# {i}"),
		roundTripRow("kernel-small-late", "Small assignment, after 2,000 cells", 1, 2000, goSmall, pythonSmall),
		kernelRow("kernel-start", "Start, with PCA ready to use", 1, kernelTask{
			Kernels: 5, Repeats: 1, FromStart: true,
			Ours: cells{Timed: "_ = dimred.PCA"},
			Peer: cells{Timed: "from sklearn.decomposition import PCA"},
		}),
		kernelRow("kernel-figure", "Start, then a first PCA figure", 5, kernelTask{
			Kernels: 5, Repeats: 1, FromStart: true, Shows: "image/png",
			Ours: cells{Timed: `
wine := datasets.Wine()
pca, err := dimred.PCA(wine.X, 2, &dimred.PCAOptions{Standardize: true})
display.Scatter(pca.Embedding, wine.Y)`},
			Peer: cells{Timed: `
import matplotlib.pyplot as plt
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
X, y = load_wine(return_X_y=True)
Z = PCA(2).fit_transform(scale(X))
plt.legend(*plt.scatter(Z[:, 0], Z[:, 1], c=y).legend_elements());`},
		}),
	)
}

// roundTripRow times a short cell once a kernel has run some assignments.
func roundTripRow(name, title string, target float64, earlierCells int, ours, python string) row {
	return kernelRow(name, title, target, kernelTask{
		Kernels: 1, Setups: earlierCells, Repeats: 300,
		Ours: cells{"v{i} := {i}", ours}, Peer: cells{"v{i} = {i}", python},
	})
}
