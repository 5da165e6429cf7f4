package main

// Both sides draw a PNG of about 1000 × 800 pixels with axes and a legend.
func init() {
	register(kernelRow("slider", "From a slider to the picture, kernel PCA of 500 points", 5, kernelTask{
		Kernels: 1, Setups: 1, Repeats: 25, Slides: true, Within: 0.05,
		Ours: cells{Setup: `
moons, err := datasets.Moons(500, 0.05, 1)
display.Interact(func(gamma float64) (*display.Figure, error) {
	fit, err := dimred.KernelPCA(moons.X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: gamma})
	if err != nil {
		return nil, err
	}
	return display.Scatter(fit.Embedding, moons.Y).Size(500, 400), nil
}, display.LogSlider("γ", 0.1, 100))`},
		Peer: cells{Setup: `
import matplotlib.pyplot as plt
from ipywidgets import FloatLogSlider, interact
from sklearn.datasets import make_moons
from sklearn.decomposition import KernelPCA
X, y = make_moons(500, noise=0.05, random_state=1)
@interact(gamma=FloatLogSlider(0.1, min=-1, max=2))
def draw(gamma):
    Z = KernelPCA(2, kernel="rbf", gamma=gamma).fit_transform(X)
    plt.figure(figsize=(5, 4), dpi=200)
    plt.legend(*plt.scatter(Z[:, 0], Z[:, 1], c=y).legend_elements(), loc="upper right")
    plt.show()`},
	}))
}
