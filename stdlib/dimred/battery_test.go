package dimred_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// methods go through the battery. Each method's test file adds its own.
var methods []battery.Method

func addToBattery(more ...battery.Method) { methods = append(methods, more...) }

func TestBattery(t *testing.T) {
	for _, m := range methods {
		battery.Run(t, m)
	}
}

// embedded turns what a method returns into what the battery wants.
func embedded(result any, err error) (embedding *mat.Dense, _ any, _ error) {
	if err != nil {
		return nil, nil, err
	}
	switch r := result.(type) {
	case *dimred.PCAResult:
		embedding = r.Embedding
	case *dimred.SVDResult:
		embedding = r.Embedding
	case *dimred.LDAResult:
		embedding = r.Embedding
	case *dimred.FactorResult:
		embedding = r.Embedding
	case *dimred.KernelPCAResult:
		embedding = r.Embedding
	case *dimred.MDSResult:
		embedding = r.Embedding
	case *dimred.SMACOFResult:
		embedding = r.Embedding
	case *dimred.IsomapResult:
		embedding = r.Embedding
	case *dimred.LLEResult:
		embedding = r.Embedding
	case *dimred.SNEResult:
		embedding = r.Embedding
	case *dimred.TSNEResult:
		embedding = r.Embedding
	case *dimred.UMAPResult:
		embedding = r.Embedding
	}
	return embedding, result, nil
}

// The battery finds these by the interface, so none may fall out of it.
var _ = []dimred.Transformer{
	dimred.ScalerTransformer{}, (*dimred.PCAResult)(nil), (*dimred.SVDResult)(nil), (*dimred.LDAResult)(nil), (*dimred.FactorResult)(nil),
	(*dimred.KernelPCAResult)(nil), (*dimred.MDSResult)(nil), (*dimred.IsomapResult)(nil),
	(*dimred.LLEResult)(nil), (*dimred.TSNEResult)(nil), (*dimred.UMAPResult)(nil),
}

// The other tests share the battery's helpers.
var (
	checkClose         = battery.CheckClose
	checkNeighborsKept = battery.CheckNeighborsKept
	curvedSheet        = battery.CurvedSheet
	generate           = battery.Generate
	mapped             = battery.Mapped
	badMatrices        = battery.BadMatrices
	nameColumns        = battery.NameColumns
	wantError          = battery.WantError
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
