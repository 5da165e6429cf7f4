package dimred_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/internal/modelfile"
	"github.com/eigenbook/eigenbook/internal/npy"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

// sameEverywhere has whole numbers, so that old files meet the very rows that they were fitted on.
func sameEverywhere(rows, first int) *mat.Dense {
	return generate(rows, 4, func(i, j int) float64 { return float64((first + i) * (first + i + 3*j + 1) % (23 + 6*j)) })
}

func TestVersion1Loads(t *testing.T) {
	X, fresh := nameColumns(sameEverywhere(24, 0)), sameEverywhere(3, 50)
	D := must(dimred.Distances(X, dimred.Manhattan))
	for name, c := range map[string]struct {
		model dimred.Transformer
		rows  mat.Matrix
	}{
		"Scaler":          {dimred.ScalerTransformer{Scaler: must(dimred.Standardize(X))}, fresh},
		"PCA":             {must(dimred.PCA(X, 2, &dimred.PCAOptions{Standardize: true})), fresh},
		"SVD":             {must(dimred.SVD(X, 2, nil)), fresh},
		"LDA":             {must(dimred.LDA(X, thirds(X), 2, nil)), fresh},
		"FactorAnalysis":  {must(dimred.FactorAnalysis(X, 2, &dimred.FactorOptions{Rotation: dimred.Promax})), fresh},
		"KernelPCA":       {must(dimred.KernelPCA(X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: 0.002})), fresh},
		"KernelPCACosine": {must(dimred.KernelPCA(X, 2, &dimred.KernelPCAOptions{Kernel: dimred.CosineKernel})), fresh},
		"MDS":             {must(dimred.MDS(X, 2, &dimred.MDSOptions{Metric: dimred.Manhattan})), fresh},
		"MDSPrecomputed":  {must(dimred.MDS(D, 2, &dimred.MDSOptions{Metric: dimred.Precomputed})), D},
		"Isomap":          {must(dimred.Isomap(X, 2, nil)), fresh},
		"LLE":             {must(dimred.LLE(X, 2, nil)), fresh},
		// The layouts compute in single precision, so only copies land alike on every processor.
		"TSNE":            {must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Iterations: 50})), X},
		"UMAPSparse":      {must(dimred.UMAP(must(sparse.From(X)), 2, &dimred.UMAPOptions{Epochs: 20})), X},
		"UMAPPrecomputed": {must(dimred.UMAP(D, 2, &dimred.UMAPOptions{Epochs: 20, Metric: dimred.Precomputed})), D},
	} {
		loaded := must(dimred.Load(battery.Frozen(t, name+".eigen", c.model.Save)))
		battery.CheckFrozen(t, name, must(loaded.Transform(c.rows)), func() mat.Matrix { return must(c.model.Transform(c.rows)) })
	}
}

func TestSavedStreamsMerge(t *testing.T) {
	first, second := dimred.NewStream(), dimred.NewStream()
	path := filepath.Join(t.TempDir(), "part.eigen")
	if err := errors.Join(first.Add(sameEverywhere(10, 0)), second.Save(path)); err != nil || must(dimred.LoadStream(path)).Rows() != 0 {
		t.Fatalf("an empty stream does not come back: %v", err)
	}
	if err := errors.Join(second.Add(sameEverywhere(14, 10)), second.Save(path)); err != nil {
		t.Fatal(err)
	}
	merged := must(dimred.LoadStream(battery.Frozen(t, "Stream.eigen", first.Save)))
	if err := merged.Merge(must(dimred.LoadStream(path))); err != nil {
		t.Fatal(err)
	}
	checkClose(t, "components", must(merged.PCA(3, nil)).Components, must(dimred.PCA(sameEverywhere(24, 0), 3, nil)).Components, 1e-10)
	_, err := dimred.Load(path)
	wantError(t, err, "dimred.LoadStream")
}

func TestLoadedLDAPredictsByName(t *testing.T) {
	iris, path := datasets.Iris(), filepath.Join(t.TempDir(), "iris.eigen")
	lda := must(dimred.LDA(iris.X, iris.Y, 1, nil))
	if err := lda.Save(path); err != nil {
		t.Fatal(err)
	}
	got := must(must(dimred.Load(path)).(*dimred.LDAResult).PredictLabels(iris.X))
	if !slices.Equal(got, must(lda.PredictLabels(iris.X))) || got[0] != "setosa" {
		t.Errorf("got %v", got)
	}
}

// repack returns the model's file, compressed, with some arrays replaced or, if nil, left out.
func repack(file []byte, replaced map[string]func(io.Writer) error) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, member := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		if write, ok := replaced[strings.TrimSuffix(member.Name, ".npy")]; !ok {
			must(0, w.Copy(member))
		} else if write != nil {
			must(0, write(must(w.Create(member.Name))))
		}
	}
	must(0, w.Close())
	return packed.Bytes()
}

func number(v int) func(io.Writer) error {
	return func(w io.Writer) error { return npy.Write(w, nil, slices.Values([][]int{{v}})) }
}

func TestBadModelFiles(t *testing.T) {
	good := must(os.ReadFile("testdata/v1/PCA.eigen"))
	with := func(name string, write func(io.Writer) error) []byte {
		return repack(good, map[string]func(io.Writer) error{name: write})
	}
	list := func(values ...float64) func(io.Writer) error {
		return func(w io.Writer) error { return npy.WriteList(w, values) }
	}
	flipped := slices.Clone(good)
	flipped[bytes.Index(good, []byte("Components.npy"))+150] ^= 1
	for words, file := range map[string][]byte{
		"ends early":             good[:len(good)/2],
		"not a model that Save":  []byte("a,b\n1,2\n"),
		"ReadMatrix":             with("kind", nil),
		"frame.Read":             {},
		"upgrade eigenbook":      with("version", number(2)),
		"does not know":          with("kind", func(w io.Writer) error { return npy.WriteText(w, "dimred.ICA") }),
		"checksum":               flipped,
		"in Mean, it is missing": with("Mean", nil),
		"columns is 3":           with("Mean", list(1, 2, 3)),
		"Mean is out of range":   with("Mean", list(1, 2, 3, math.NaN())),
		"over the limit":         with("Mean", list(make([]float64, 9e6)...)),
	} {
		path := filepath.Join(t.TempDir(), "bad.eigen")
		must(0, os.WriteFile(path, file, 0o600))
		_, err := dimred.Load(path)
		wantError(t, err, words, "bad.eigen")
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.eigen")
	pca := must(dimred.PCA(sameEverywhere(9, 0), 2, nil))
	must(0, pca.Save(path))
	pca.Mean = nil
	wantError(t, pca.Save(path), "Mean")
	must(dimred.Load(path))
}

// FuzzLoad replaces one array of a good file, which leaves the checksums right.
func FuzzLoad(f *testing.F) {
	var files [][]byte
	for _, path := range must(filepath.Glob("testdata/v1/*.eigen")) {
		file := must(os.ReadFile(path))
		for i, member := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
			f.Add(uint(len(files)), uint(i), must(io.ReadAll(must(member.Open()))))
		}
		files = append(files, file)
	}
	f.Fuzz(func(_ *testing.T, which, member uint, array []byte) {
		file := files[which%uint(len(files))]
		members := must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File
		file = repack(file, map[string]func(io.Writer) error{strings.TrimSuffix(members[member%uint(len(members))].Name, ".npy"): func(w io.Writer) error {
			_, err := w.Write(array)
			return err
		}})
		if model, err := modelfile.Decode[dimred.Transformer](context.Background(), bytes.NewReader(file), int64(len(file))); err == nil {
			_, _ = model.Transform(sameEverywhere(3, 50))
			_, _ = model.Transform(generate(2, 24, func(i, j int) float64 { return float64(1 + i + j) }))
			if shown, ok := model.(interface{ Tables() []labeled.Table }); ok {
				shown.Tables()
			}
		}
	})
}
