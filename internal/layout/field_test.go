package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

func scatter(seed uint64, n, dims int, spread float64) linalg.Dense {
	r, y := rand.New(rand.NewPCG(seed, 0)), linalg.New[float64](n, dims)
	for i := range y.Data {
		y.Data[i] = spread * r.NormFloat64()
	}
	return y
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newDescent(t *testing.T, n int, model Model) *Descent {
	lists := must(neighbors.Nearest(t.Context(), linalg.ToMat(scatter(1, n, 4, 1)), nil, 11, neighbors.Euclidean))
	conditional, _, err := affinity.Gaussian(t.Context(), lists, 4)
	if err != nil {
		t.Fatal(err)
	}
	return &Descent{Model: model, Perplexity: 4, Conditional: conditional, Joint: must(affinity.Joint(t.Context(), conditional)), Exaggeration: 1, Exact: true}
}

// divergence is the cost as the papers define it.
func divergence(d *Descent, y linalg.Dense) (cost float64) {
	n := y.Rows
	w := func(i, j int) float64 {
		if d.Model == Student {
			return 1 / (1 + squaredGap(y.Row(i), y.Row(j)))
		}
		return math.Exp(-squaredGap(y.Row(i), y.Row(j)))
	}
	totals := make([]float64, n)
	for pair := range n * n {
		if i, j := pair/n, pair%n; i != j {
			totals[i] += w(i, j)
		}
	}
	for i := range n {
		p, total, share := d.Joint, floats.Sum(totals), 1.0
		if d.Model == ConditionalGaussian {
			p, total, share = d.Conditional, totals[i], 1/float64(n)
		}
		index, weight := p.Row(i)
		for e, j := range index {
			if v := float64(weight[e]); v > 0 {
				cost += share * v * math.Log(v*total/w(i, int(j)))
			}
		}
	}
	return cost
}

func gradientOf[T linalg.Float](f *forces[T], dims int) (gradient []float64) {
	for i := range f.attraction.Rows {
		for c := range dims {
			gradient = append(gradient, 4*(float64(f.attraction.At(i, c))-float64(f.repulsion.At(i, c))/f.total))
		}
	}
	return gradient
}

func treeForces(t *testing.T, f *treeField, y linalg.Matrix[float32]) *forces[float32] {
	if err := f.arrange(t.Context(), f.p, f.rows); err != nil {
		t.Fatal(err)
	}
	return must(f.forces(t.Context(), y))
}

func relativeGap(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / floats.Norm(want, 2)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const n = 37
	for _, model := range []Model{Student, JointGaussian, ConditionalGaussian} {
		for dims := 1; dims <= 4; dims++ {
			d, y := newDescent(t, n, model), scatter(2, n, dims, 1.5)
			want := fd.Gradient(nil, func(x []float64) float64 { return divergence(d, linalg.Wrap(n, dims, x)) }, y.Data, &fd.Settings{Formula: fd.Central})
			if gap := relativeGap(gradientOf(must(newPairField(d.Joint, y, model).forces(t.Context(), y)), dims), want); !(gap < 1e-6) {
				t.Errorf("model %d on %d axes: the gradient is off by %g", model, dims, gap)
			}
			if model == Student && dims <= 3 {
				single := toPoints(y)
				if gap := relativeGap(gradientOf(treeForces(t, newTreeField(d, single, true), single), dims), want); !(gap < 1e-5) {
					t.Errorf("float32 on %d axes: the gradient is off by %g", dims, gap)
				}
			}

			d.Steps = 30
			end, history, err := d.Run(t.Context(), y)
			if costs := []float64{divergence(d, y), divergence(d, end)}; err != nil || costs[1] > costs[0]/1.5 ||
				!floats.EqualApprox([]float64{history.Costs[0], history.Costs[2]}, costs, 1e-4) {
				t.Errorf("model %d on %d axes: history %v and error %v, but the costs are %v", model, dims, history, err, costs)
			}
		}
	}
}

func TestTreeIsCloseToExact(t *testing.T) {
	checkTree(t, 2051, 1e-3, 1, 30)
	checkTree(t, 9001, 1e-3, 1, 5) // dense enough for many distant bodies
}

func checkTree(t *testing.T, n int, spreads ...float64) {
	d := newDescent(t, n, Student)
	for dims := 1; dims <= 3; dims++ {
		for _, spread := range spreads {
			y := toPoints(scatter(3, n, dims, spread))
			f := newTreeField(d, y, false)
			got, want := treeForces(t, f, y), treeForces(t, newTreeField(d, y, true), y)
			clear(got.attraction.Data)
			clear(want.attraction.Data)
			if gap := relativeGap(gradientOf(got, dims), gradientOf(want, dims)); !(gap < 0.02) {
				t.Errorf("%d points on %d axes, spread %v: the repulsion is off by %g", n, dims, spread, gap)
			}
			for group, list := range f.lists {
				var count float32
				for _, node := range slices.Concat(list, f.distant[group/groupSize]) {
					count += f.tree.bodies[node][3]
				}
				if int(count) != n {
					t.Fatalf("a list covers %v points", count)
				}
			}
		}
	}
}

func TestRenumberingKeepsRowsInOrder(t *testing.T) {
	const n = 4200
	d := newDescent(t, n, Student)
	d.Exact, d.Steps = false, 50
	end, history, err := d.Run(t.Context(), scatter(4, n, 2, 1))
	if want := divergence(d, end); err != nil || math.Abs(history.Costs[2]-want) > 0.02 {
		t.Errorf("history %v and error %v, but the returned layout costs %v", history, err, want)
	}
}

// The forces that serve for several steps must not keep the descent from the exact one's cost.
func TestSlowForcesCostLittle(t *testing.T) {
	const n = 700
	lists := must(neighbors.Nearest(t.Context(), linalg.ToMat(scatter(1, n, 6, 1)), nil, 90, neighbors.Euclidean))
	conditional, _, err := affinity.Gaussian(t.Context(), lists, 30)
	if err != nil {
		t.Fatal(err)
	}
	joint := must(affinity.Joint(t.Context(), conditional))
	for dims := 1; dims <= 3; dims++ {
		for _, exaggeration := range []float64{1, 12} {
			costs := map[bool]float64{}
			for _, exact := range []bool{true, false} {
				d := &Descent{Schedule: Schedule{Steps: 403}, Joint: joint, Perplexity: 30, Exaggeration: exaggeration, EarlySteps: 100, Exact: exact}
				end, history, err := d.Run(t.Context(), scatter(5, n, dims, 1e-4))
				if costs[exact] = divergence(d, end); err != nil || math.Abs(history.Costs[len(history.Costs)-1]-costs[exact]) > 0.02 {
					t.Errorf("history %v and error %v, but the layout costs %v", history, err, costs[exact])
				}
			}
			if costs[false] > 1.05*costs[true] {
				t.Errorf("%d axes, exaggeration %v: the cost is %v, and with exact forces %v", dims, exaggeration, costs[false], costs[true])
			}
		}
	}
}

// Garbage in every step would double the peak memory of a large layout.
func TestStepsLeaveNoGarbage(t *testing.T) {
	const n = 600
	y := toPoints(scatter(3, n, 2, 1))
	f := newTreeField(newDescent(t, n, Student), y, false)
	treeForces(t, f, y)
	if allocations := testing.AllocsPerRun(3, func() {
		f.pull(f.out.attraction, y, 0, regionSize, true)
		f.repel(0, regionSize)
		f.strain(y, 0, n)
	}); allocations > 0 {
		t.Errorf("a region's step allocates %v times", allocations)
	}
}
