//go:build !amd64 && !arm64

package kmeans

func approach(v *verdict, panel, points []float32) float32 { return approachGo(v, panel, points) }
