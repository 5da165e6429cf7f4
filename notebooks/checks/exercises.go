// Code generated from notebooks/source by go generate ./notebooks. DO NOT EDIT.

package checks

import (
	"fmt"
	"github.com/eigenbook/eigenbook/stdlib/classify"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/frame"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"math"
	"slices"
	"strconv"
)

var exercises = []Exercise{
	{
		Name: "0.1", Function: "distance",
		heading:    "func distance(a, b []float64) float64",
		parameters: []string{"a", "b"},
		hint:       phrase{"Loop with for j := range a, and add each squared difference to sum.", "用 for j := range a 循环，把每个差值的平方加到 sum 上。"},
		round: func(t *trial) {
			a, b := t.vector(t.size, -5, 5), t.vector(t.size, -5, 5)
			t.expect(floats.Distance(a, b, 2), a, b)
		},
	},
	{
		Name: "0.2", Function: "centre",
		heading:    "func centre(X *mat.Dense) *mat.Dense",
		parameters: []string{"X"},
		hint:       phrase{"Take the size from X.Dims(). mean(mat.Col(nil, j, X)) is the mean of column j.", "用 X.Dims() 得到行数和列数；mean(mat.Col(nil, j, X)) 是第 j 列的均值。"},
		round: func(t *trial) {
			X, want := t.matrix(t.size, 2+t.IntN(t.size-1), 0, 9), new(mat.Dense)
			want.Apply(func(_, j int, x float64) float64 { return x - stat.Mean(mat.Col(nil, j, X), nil) }, X)
			t.expect(want, X)
		},
	},
	{
		Name: "0.3", Function: "widest",
		heading:    "func widest(X *mat.Dense) float64",
		parameters: []string{"X"},
		hint:       phrase{"Try every angle in a loop, and keep the one with the largest spread.", "用循环试遍每个角度，留下 spread 最大的那个。"},
		round: func(t *trial) {
			X := t.matrix(t.size+1, 2, 0, 9)
			axis := must(dimred.PCA(X, 1, nil)).Components
			want := math.Mod(math.Atan2(axis.At(1, 0), axis.At(0, 0))*180/math.Pi+360, 180)
			t.assume(want > 1 && want < 179)
			t.require(math.Abs(t.number(X)-want) < 0.501, phrase{"It should return %.0f", "正确的结果是 %.0f"}, want)
		},
	},
	{
		Name: "1.1", Function: "layer",
		heading:    "func layer(U *mat.Dense, sigma []float64, V *mat.Dense, j int) *mat.Dense",
		parameters: []string{"U", "sigma", "V", "j"},
		hint:       phrase{"L.Outer(a, x, y) sets L to a·x·yᵀ, and U.ColView(j) is a column of U.", "L.Outer(a, x, y) 把 L 设为 a·x·yᵀ；U.ColView(j) 是 U 的一列。"},
		round: func(t *trial) {
			k := min(t.size, 4)
			U, sigma, V, j := t.matrix(t.size+1, k, -1, 1), t.falling(k), t.matrix(t.size, k, -1, 1), t.IntN(k)
			want := new(mat.Dense)
			want.Outer(sigma[j], U.ColView(j), V.ColView(j))
			t.expect(want, U, sigma, V, j)
		},
	},
	{
		Name: "1.2", Function: "lost",
		heading:    "func lost(sigma []float64, k int) float64",
		parameters: []string{"sigma", "k"},
		hint:       phrase{"The error is the energy of the layers that were dropped.", "误差就是被丢掉的那些层的能量。"},
		round: func(t *trial) {
			sigma, k := t.falling(t.size+1), 1+t.IntN(t.size)
			t.expect(floats.Dot(sigma[k:], sigma[k:]), sigma, k)
		},
	},
	{
		Name: "1.3", Function: "bestRank",
		heading:    "func bestRank(original, noisy *mat.Dense) int",
		parameters: []string{"original", "noisy"},
		hint:       phrase{"Too few layers blur, and too many bring the noise back. Try each k up to len(svd.Values).", "层数太少会模糊，太多又会把噪声带回来。请把 k 一直试到 len(svd.Values)。"},
		round: func(t *trial) {
			n, rank := t.size+1, 1+t.IntN(t.size+1)
			original, noisy := new(mat.Dense), t.matrix(n+1, n, -1, 1)
			original.Mul(t.matrix(n+1, rank, -3, 3), t.matrix(rank, n, -3, 3))
			noisy.Add(noisy, original)
			svd, misses := must(dimred.SVD(noisy, 0, nil)), make([]float64, n)
			for k := range n {
				misses[k] = must(dimred.ReconstructionError(original, must(svd.Reconstruct(k+1))))
			}
			t.assume(distinct(misses))
			t.expect(floats.MinIdx(misses)+1, original, noisy)
		},
	},
	{
		Name: "2.1", Function: "needed",
		heading:    "func needed(values []float64, share float64) int",
		parameters: []string{"values", "share"},
		hint:       phrase{"Add the values up one by one, and stop when the sum reaches share times the total.", "逐个累加，累加值达到总和的 share 倍时停下。"},
		round: func(t *trial) {
			values, share := t.falling(t.size+1), float64(30+t.IntN(70))/100
			sums, goal := floats.CumSum(make([]float64, len(values)), values), share*floats.Sum(values)
			t.assume(distinct(append(sums, goal)))
			t.expect(1+floats.Count(func(sum float64) bool { return sum < goal }, sums), values, share)
			t.expect(2, []float64{4, 2, 1, 1}, 0.75) // a share that is reached exactly
		},
	},
	{
		Name: "2.2", Function: "restore",
		heading:    "func restore(Z, W *mat.Dense) *mat.Dense",
		parameters: []string{"Z", "W"},
		hint:       phrase{"For the wines, Z is 124×2 and W is 13×2. Which product is 124×13?", "对葡萄酒数据，Z 是 124×2，W 是 13×2，怎样相乘才能得到 124×13？"},
		round: func(t *trial) {
			k := 1 + t.size/2
			Z, W, want := t.matrix(t.size, k, -3, 3), t.axes(k+1+t.size/4, k), new(mat.Dense)
			want.Mul(Z, W.T())
			t.expect(want, Z, W)
		},
	},
	{
		Name: "2.3", Function: "firstAxis",
		heading:    "func firstAxis(C *mat.Dense) *mat.Dense",
		parameters: []string{"C"},
		hint:       phrase{"Inside for range 100 { … }, w.Mul(C, w) replaces w by Cw. Then divide w by its length.", "在 for range 100 { … } 里，w.Mul(C, w) 把 w 换成 Cw；然后再除以它的长度。"},
		round: func(t *trial) {
			C := t.scatter(t.size)
			eigen := must(dimred.Eigen(C, 2))
			t.assume(eigen.Values[1] < 0.7*eigen.Values[0] && math.Abs(eigen.Vectors.At(0, 0)) > 0.1)
			t.expectAxes(mat.Col(nil, 0, eigen.Vectors), C)
		},
	},
	{
		Name: "3.1", Function: "predict",
		heading:    "func predict(P *mat.Dense) []int",
		parameters: []string{"P"},
		hint:       phrase{"Take the likeliest class in each row; floats.MaxIdx finds it.", "取每行中概率最大的类别，可以用 floats.MaxIdx。"},
		round: func(t *trial) {
			classes := 2 + t.size/2
			P, want := mat.NewDense(t.size+1, classes, nil), make([]int, t.size+1)
			for i := range want {
				p := t.shares(classes)
				t.assume(distinct(p))
				P.SetRow(i, p)
				want[i] = floats.MaxIdx(p)
			}
			t.expect(want, P)
		},
	},
	{
		Name: "3.2", Function: "confusion",
		heading:    "func confusion(truth, guesses []int, classes int) *mat.Dense",
		parameters: []string{"truth", "guesses", "classes"},
		hint:       phrase{"For each sample s, add 1 in row truth[s], column guesses[s].", "对每个样本 s，在第 truth[s] 行、第 guesses[s] 列加 1。"},
		round: func(t *trial) {
			classes := 1 + t.size/2
			truth, guesses, want := make([]int, 3*t.size), make([]int, 3*t.size), mat.NewDense(classes, classes, nil)
			for i := range truth {
				truth[i], guesses[i] = t.IntN(classes), t.IntN(classes)
				want.RawRowView(truth[i])[guesses[i]]++
			}
			t.expect(want, truth, guesses, classes)
		},
	},
	{
		Name: "3.3", Function: "testAccuracy",
		heading:    "func testAccuracy(train, test *datasets.Set, k int) (float64, error)",
		parameters: []string{"train", "test", "k"},
		hint:       phrase{"You need classify.Logistic, pca.Transform and the model's Score. Fit nothing on the test rows.", "需要用到 classify.Logistic、pca.Transform 和模型的 Score 方法。不要在测试集上拟合任何东西。"},
		round: func(t *trial) {
			train, test, err := datasets.Split(must(datasets.Blobs(30*t.size, 4, 3, 6, t.IntN(1000))), 0.4, 0)
			pca := must(dimred.PCA(must(train, err).X, 1+t.IntN(3), &dimred.PCAOptions{Standardize: true}))
			model := must(classify.Logistic(pca.Embedding, train.Y, nil))
			t.expect(must(model.Score(must(pca.Transform(test.X)), test.Y)), train, test, len(pca.Values))
		},
	},
	{
		Name: "4.1", Function: "linearKernel",
		heading:    "func linearKernel(X *mat.Dense) *mat.Dense",
		parameters: []string{"X"},
		hint:       phrase{"All the inner products of the rows of X are one matrix product.", "X 各行两两之间的内积，用一次矩阵乘法就能得到。"},
		round: func(t *trial) {
			X, want := t.matrix(t.size+1, 1+t.size/2, -3, 3), new(mat.Dense)
			want.Mul(X, X.T())
			t.expect(want, X)
		},
	},
	{
		Name: "4.2", Function: "lift",
		heading:    "func lift(x, y, inner, outer float64) float64",
		parameters: []string{"x", "y", "inner", "outer"},
		hint:       phrase{"Compare the distance from the centre with a radius between the two.", "把点到圆心的距离，与介于两者之间的某个半径作比较。"},
		round: func(t *trial) {
			inner := t.between(0.2, math.Pow(2, float64(t.size-2)))
			outer := inner + t.between(0.1, 1)
			for _, way := range [][2]float64{{0.6, 0.8}, {-1, 0}, {0, 1}, {-0.8, -0.6}, {0.28, -0.96}} {
				t.require(t.number(inner*way[0], inner*way[1], inner, outer) < 1,
					phrase{"That point is on the inner circle, so it should return less than 1.", "这个点在内圈上，返回值应当小于 1。"})
				t.require(t.number(outer*way[0], outer*way[1], inner, outer) > 1,
					phrase{"That point is on the outer circle, so it should return more than 1.", "这个点在外圈上，返回值应当大于 1。"})
			}
		},
	},
	{
		Name: "4.3", Function: "rescaled",
		heading:    "func rescaled(gamma, factor float64) float64",
		parameters: []string{"gamma", "factor"},
		hint:       phrase{"Every distance d is multiplied by factor. Keep γ·d² the same.", "每个距离 d 都变成了原来的 factor 倍，请让 γ·d² 保持不变。"},
		round: func(t *trial) {
			gamma, factor := t.between(1, 30), t.between(0.2, 5)
			t.expect(gamma/factor/factor, gamma, factor)
		},
	},
	{
		Name: "5.1", Function: "implied",
		heading:    "func implied(A *mat.Dense) *mat.Dense",
		parameters: []string{"A"},
		hint:       phrase{"Multiply the loadings by their transpose, then set the diagonal. Take the size from A.Dims().", "先用载荷矩阵乘它的转置，再设置对角线。矩阵的大小要用 A.Dims() 得到。"},
		round: func(t *trial) {
			A, want := t.matrix(t.size+1, 2+t.size/5, -0.5, 0.5), new(mat.Dense)
			want.Mul(A, A.T())
			for i := range t.size + 1 {
				want.Set(i, i, 1)
			}
			t.expect(want, A)
		},
	},
	{
		Name: "5.2", Function: "contributions",
		heading:    "func contributions(A *mat.Dense) []float64",
		parameters: []string{"A"},
		hint:       phrase{"Sum the squares down each column.", "对每一列求平方和。"},
		round: func(t *trial) {
			A, want := t.matrix(t.size+1, 2+t.size/5, -0.5, 0.5), make([]float64, 2+t.size/5)
			for j := range want {
				want[j] = mat.Dot(A.ColView(j), A.ColView(j))
			}
			t.expect(want, A)
		},
	},
	{
		Name: "5.3", Function: "loner",
		heading:    "func loner(A *mat.Dense) int",
		parameters: []string{"A"},
		hint:       phrase{"Look for the smallest communality, h².", "找共同度 h² 最小的那个变量。"},
		round: func(t *trial) {
			for range 4 { // near misses, such as summing absolute values, often pick the same row
				A, h2 := t.matrix(t.size+1, 2+t.size/5, -0.5, 0.5), make([]float64, t.size+1)
				for i := range h2 {
					h2[i] = mat.Dot(A.RowView(i), A.RowView(i))
				}
				t.assume(distinct(h2))
				t.expect(floats.MinIdx(h2), A)
			}
		},
	},
	{
		Name: "6.1", Function: "fisher",
		heading:    "func fisher(w mat.Vector, Sb, Sw *mat.Dense) float64",
		parameters: []string{"w", "Sb", "Sw"},
		hint:       phrase{"It is a ratio. mat.Inner(w, S, w) is wᵀSw.", "这是一个比值。mat.Inner(w, S, w) 就是 wᵀSw。"},
		round: func(t *trial) {
			w, Sb, Sw := mat.NewVecDense(t.size, t.vector(t.size, -2, 2)), t.scatter(t.size), t.scatter(t.size)
			t.assume(w.Norm(2) > 0)
			t.expect(mat.Inner(w, Sb, w)/mat.Inner(w, Sw, w), w, Sb, Sw)
		},
	},
	{
		Name: "6.2", Function: "bestColumn",
		heading:    "func bestColumn(Sb, Sw *mat.Dense) int",
		parameters: []string{"Sb", "Sw"},
		hint:       phrase{"Along column j, the criterion needs only entry (j, j) of each matrix.", "沿第 j 列的方向，准则只用到两个矩阵的 (j, j) 元素。"},
		round: func(t *trial) {
			for range 4 { // near misses, such as a difference for the ratio, often pick the same column
				Sb, Sw, alone := t.scatter(t.size), t.scatter(t.size), make([]float64, t.size)
				for j := range alone {
					alone[j] = Sb.At(j, j) / Sw.At(j, j)
				}
				t.assume(distinct(alone))
				t.expect(floats.MaxIdx(alone), Sb, Sw)
			}
		},
	},
	{
		Name: "6.3", Function: "shrink",
		heading:    "func shrink(Sw *mat.Dense, a float64) *mat.Dense",
		parameters: []string{"Sw", "a"},
		hint:       phrase{"Scale the whole matrix, then add to its diagonal. mat.Trace(Sw) is the sum of the diagonal.", "先缩放整个矩阵，再往对角线上加。mat.Trace(Sw) 是对角元素之和。"},
		round: func(t *trial) {
			Sw, a, want := t.scatter(t.size), t.between(0.1, 0.9), new(mat.Dense)
			want.Scale(1-a, Sw)
			for j := range t.size {
				want.RawRowView(j)[j] += a * mat.Trace(Sw) / float64(t.size)
			}
			t.expect(want, Sw, a)
		},
	},
	{
		Name: "7.1", Function: "stressOf",
		heading:    "func stressOf(D, Z *mat.Dense) float64",
		parameters: []string{"D", "Z"},
		hint:       phrase{"Count each pair once. floats.Distance(a, b, 2) is the distance between two rows.", "每对点只算一次。floats.Distance(a, b, 2) 给出两行之间的欧氏距离。"},
		round: func(t *trial) {
			D, Z := t.distances(t.size+1), t.matrix(t.size+1, 2+t.size/6, -3, 3)
			t.expect(must(dimred.Stress(D, Z)), D, Z)
		},
	},
	{
		Name: "7.2", Function: "northUp",
		heading:    "func northUp(Z *mat.Dense, north, south int) *mat.Dense",
		parameters: []string{"Z", "north", "south"},
		hint:       phrase{"Q's second column is the unit vector from south to north. Its first is at right angles to that.", "Q 的第二列是从 south 指向 north 的单位向量，第一列是与它垂直的单位向量。"},
		round: func(t *trial) {
			Z, order := t.matrix(t.size+1, 2, -5, 5), t.Perm(t.size+1)
			north, south := order[0], order[1]
			t.assume(Z.At(north, 0) != Z.At(south, 0))
			turned := t.table(t.size+1, 2, Z, north, south)
			t.require(math.Abs(turned.At(north, 0)-turned.At(south, 0)) < 1e-4 && turned.At(north, 1) > turned.At(south, 1),
				phrase{"Row %d should have the same x as row %d, and a greater y.", "第 %d 行的 x 应当与第 %d 行相同，而 y 更大。"}, north, south)
			stress, err := dimred.Stress(must(dimred.Distances(Z, dimred.Euclidean)), turned)
			t.require(err == nil && stress < 1e-6, phrase{"The distances between the points have changed.", "各点之间的距离变了。"})
		},
	},
	{
		Name: "7.3", Function: "differ",
		heading:    "func differ(a, b string) float64",
		parameters: []string{"a", "b"},
		hint:       phrase{"Compare a[i] with b[i] for each i.", "对每个 i，比较 a[i] 和 b[i]。"},
		round: func(t *trial) {
			a, b, want := "", "", 0
			for range t.size + 2 {
				x, y := "aest"[t.IntN(4)], "aest"[t.IntN(4)]
				if a, b = a+string(x), b+string(y); x != y {
					want++
				}
			}
			t.expect(want, a, b)
			t.expect(0, a, a)
		},
	},
	{
		Name: "8.1", Function: "kNearest",
		heading:    "func kNearest(D *mat.Dense, i, k int) []int",
		parameters: []string{"D", "i", "k"},
		hint:       phrase{"floats.Argsort(distances, order) fills order. The nearest row of all is i itself.", "floats.Argsort(distances, order) 会把排序后的下标填入 order。注意最近的一行是 i 自己。"},
		round: func(t *trial) {
			D, i, k := t.distances(t.size+2), t.IntN(t.size+2), 1+t.IntN(t.size+1)
			row, order := mat.Row(nil, i, D), make([]int, t.size+2)
			t.assume(distinct(row))
			floats.Argsort(row, order)
			t.expect(order[1:k+1], D, i, k)
		},
	},
	{
		Name: "8.2", Function: "detour",
		heading:    "func detour(G, D *mat.Dense) float64",
		parameters: []string{"G", "D"},
		hint:       phrase{"Leave out j = i, since 0/0 is not a number.", "要跳过 j = i 的情况，因为 0/0 没有意义。"},
		round: func(t *trial) {
			D, G, want := t.distances(t.size+1), t.distances(t.size+1), 1.0
			G.Add(G, D)
			for i := range t.size + 1 {
				for j := range i {
					want = max(want, G.At(i, j)/D.At(i, j))
				}
			}
			t.expect(want, G, D)
		},
	},
	{
		Name: "8.3", Function: "shortCircuits",
		heading:    "func shortCircuits(index [][]int, along []float64, limit float64) int",
		parameters: []string{"index", "along", "limit"},
		hint:       phrase{"Loop over each i, and each j in index[i]. A difference may be negative, so use math.Abs.", "对每个 i，遍历 index[i] 中的每个 j。差值可能为负，所以要用 math.Abs。"},
		round: func(t *trial) {
			along, limit, want := t.vector(t.size+2, 0, 9), t.between(1, 4)+0.05, 0
			index := must(dimred.Neighbors(t.matrix(t.size+2, 2, 0, 9), 1+t.size/2)).Index
			for i := range index {
				for _, j := range index[i] {
					if math.Abs(along[i]-along[j]) > limit {
						want++
					}
				}
			}
			t.expect(want, index, along, limit)
		},
	},
	{
		Name: "9.1", Function: "pairWeights",
		heading:    "func pairWeights(x, a, b float64) []float64",
		parameters: []string{"x", "a", "b"},
		hint:       phrase{"Solve u·a + v·b = x with u + v = 1. If x is not between a and b, one weight is negative.", "解方程组 u·a + v·b = x，u + v = 1。如果 x 不在 a、b 之间，会有一个权值为负。"},
		round: func(t *trial) {
			x, a, b := t.between(-5, 5), t.between(-5, 5), t.between(-5, 5)
			t.assume(math.Abs(a-b) > 1 && (t.size > 2 || a < x && x < b))
			t.expect([]float64{(b - x) / (b - a), (x - a) / (b - a)}, x, a, b)
		},
	},
	{
		Name: "9.2", Function: "layoutCost",
		heading:    "func layoutCost(W, Y *mat.Dense) float64",
		parameters: []string{"W", "Y"},
		hint:       phrase{"Form Y − WY. mat.Norm(E, 2) is the root of the sum of E's squares.", "先求 Y − WY。mat.Norm(E, 2) 是 E 各元素平方和的平方根。"},
		round: func(t *trial) {
			n := t.size + 1
			W, Y, misses := mat.NewDense(n, n, nil), t.matrix(n, 2+t.size/6, -3, 3), new(mat.Dense)
			for i := range n {
				W.SetRow(i, slices.Insert(t.shares(n-1), i, 0))
			}
			misses.Mul(W, Y)
			misses.Sub(Y, misses)
			t.expect(math.Pow(mat.Norm(misses, 2), 2), W, Y)
		},
	},
	{
		Name: "9.3", Function: "estimate",
		heading:    "func estimate(index []int, w, values []float64) float64",
		parameters: []string{"index", "w", "values"},
		hint:       phrase{"The weight w[j] belongs to the point index[j].", "权值 w[j] 对应的点是 index[j]。"},
		round: func(t *trial) {
			index, w, values, want := t.Perm(2 * t.size)[:t.size], t.shares(t.size), t.vector(2*t.size, 0, 9), 0.0
			for place, j := range index {
				want += w[place] * values[j]
			}
			t.expect(want, index, w, values)
		},
	},
	{
		Name: "10.1", Function: "kl",
		heading:    "func kl(p, q []float64) float64",
		parameters: []string{"p", "q"},
		hint:       phrase{"In Go, 0 * math.Log(0) is not a number, so skip those terms.", "在 Go 里 0 * math.Log(0) 的结果不是数，所以要跳过这些项。"},
		round: func(t *trial) {
			p, q := t.shares(t.size), t.shares(t.size)
			t.expect(stat.KullbackLeibler(p, q), p, q)
			p, q = slices.Insert(p, t.IntN(t.size), 0), t.shares(t.size+1)
			t.expect(stat.KullbackLeibler(p, q), p, q)
		},
	},
	{
		Name: "10.2", Function: "slope",
		heading:    "func slope(f func(*mat.Dense) float64, Y *mat.Dense, i, j int) float64",
		parameters: []string{"f", "Y", "i", "j"},
		hint:       phrase{"Make two copies with mat.DenseCopyOf, change entry (i, j) of each, and call f on both.", "用 mat.DenseCopyOf 复制两份，分别修改 (i, j) 元素，再对它们调用 f。"},
		round: func(t *trial) {
			cubes := func(Y *mat.Dense) float64 {
				cubed := new(mat.Dense)
				cubed.Apply(func(_, _ int, y float64) float64 { return y * y * y }, Y)
				return mat.Sum(cubed)
			}
			Y, i, j := t.matrix(t.size, 2, 1, 5), t.IntN(t.size), t.IntN(2)
			t.expect(3*Y.At(i, j)*Y.At(i, j), described{cubes, phrase{"the sum of the cubes of the entries", "各元素的立方和"}}, Y, i, j)
		},
	},
	{
		Name: "10.3", Function: "perplexityOf",
		heading:    "func perplexityOf(p []float64) float64",
		parameters: []string{"p"},
		hint:       phrase{"A point never picks itself, so one p is 0. Skip it, and mind the minus sign.", "一个点不会选它自己，所以有一个概率是 0。请跳过它，并留意负号。"},
		round: func(t *trial) {
			p := slices.Insert(t.shares(t.size), t.IntN(t.size), 0)
			t.expect(math.Exp(stat.Entropy(p)), p)
		},
	},
	{
		Name: "11.1", Function: "crossEntropy",
		heading:    "func crossEntropy(p, q float64) float64",
		parameters: []string{"p", "q"},
		hint:       phrase{"Add the same term for 1 − p and 1 − q.", "再加上关于 1 − p 和 1 − q 的同样一项。"},
		round: func(t *trial) {
			p, q := t.shares(2), t.shares(2)
			t.expect(stat.KullbackLeibler(p, q), p[0], q[0])
		},
	},
	{
		Name: "11.2", Function: "place",
		heading:    "func place(Y *mat.Dense, index []int, p []float64) []float64",
		parameters: []string{"Y", "index", "p"},
		hint:       phrase{"Add up p[j] times row index[j] of Y, and divide by the sum of the weights.", "把 Y 的第 index[j] 行乘以 p[j] 再累加，最后除以权重之和。"},
		round: func(t *trial) {
			Y, index, p, want := t.matrix(2*t.size, 2, 0, 9), t.Perm(2 * t.size)[:t.size], t.falling(t.size), make([]float64, 2)
			floats.Scale(0.1, p)
			p[0] = 1
			for j, row := range index {
				floats.AddScaled(want, p[j]/floats.Sum(p), Y.RawRowView(row))
			}
			t.expect(want, Y, index, p)
		},
	},
	{
		Name: "11.3", Function: "stranded",
		heading:    "func stranded(directed *mat.Dense) int",
		parameters: []string{"directed"},
		hint:       phrase{"Multiply directed by its transpose, entry by entry, and count the rows that sum to 0.", "把 directed 与它的转置逐元素相乘，再数一数有多少行的和为 0。"},
		round: func(t *trial) {
			n, want := t.size+2, 0
			directed := mat.NewDense(n, n, nil)
			for i := range n {
				directed.Set(i, (i+1+t.IntN(n-1))%n, t.between(0.1, 0.9))
				directed.Set(i, (i+1+t.IntN(n-1))%n, 1)
			}
			for i := range n {
				if mat.Dot(directed.RowView(i), directed.ColView(i)) == 0 {
					want++
				}
			}
			t.expect(want, directed)
		},
	},
	{
		Name: "12.1", Function: "continuityOf",
		heading:    "func continuityOf(X, Z mat.Matrix, k int) float64",
		parameters: []string{"X", "Z", "k"},
		hint:       phrase{"A tear in the picture is an invented neighbour, seen from the other side.", "从另一边看，被拆开的近邻就是凭空造出的近邻。"},
		round: func(t *trial) {
			X, Z, k := t.untied(3*t.size, 3), t.untied(3*t.size, 2), 1+t.IntN(t.size)
			t.expect(must(dimred.Continuity(X, Z, k)), X, Z, k)
		},
	},
	{
		Name: "12.2", Function: "uncoil",
		heading:    "func uncoil(X *mat.Dense) (*mat.Dense, error)",
		parameters: []string{"X"},
		hint:       phrase{"It is one smooth curve. Measure along it, and beware of short circuits.", "这是一条光滑的曲线。沿着它量距离，并当心短路。"},
		round: func(t *trial) {
			n, turns := 200+10*t.size, t.between(2, 3)
			spring, X, along := mat.NewDense(n, 3, nil), new(mat.Dense), make([]float64, n)
			for i, place := range t.Perm(n) {
				along[i] = 2 * math.Pi * turns * float64(place) / float64(n)
				spring.SetRow(i, []float64{math.Cos(along[i]), math.Sin(along[i]), along[i] / 12})
			}
			X.Mul(spring, t.axes(3, 3))
			r := stat.Correlation(mat.Col(nil, 0, t.table(n, 1, X)), along, nil)
			t.require(math.Abs(r) > 0.98,
				phrase{"Its correlation with the true order is %.2f, and should be beyond ±0.98.", "它与真实顺序的相关系数是 %.2f，绝对值应当超过 0.98。"}, r)
		},
	},
	{
		Name: "12.3", Function: "fewest",
		heading:    "func fewest(X mat.Matrix, target float64) int",
		parameters: []string{"X", "target"},
		hint:       phrase{"Add one component at a time until trustOfPCA passes target.", "每次增加一个主成分，直到 trustOfPCA 超过 target。"},
		round: func(t *trial) {
			X, trusts := t.untied(30, t.size+2), []float64{}
			for k := range t.size + 2 {
				trusts = append(trusts, must(dimred.Trustworthiness(X, must(dimred.PCA(X, k+1, nil)).Embedding, 10)))
			}
			target := math.Ceil(1000*trusts[t.IntN(t.size+2)]-1) / 1000
			t.assume(distinct(append(trusts, target)))
			t.expect(1+slices.IndexFunc(trusts, func(trust float64) bool { return trust > target }), X, target)
		},
	},
	{
		Name: "13.1", Function: "readSurvey",
		heading:    "func readSurvey(text, code string) (*frame.Frame, error)",
		parameters: []string{"text", "code"},
		hint:       phrase{"Press Shift+Tab on frame.Options, and look at Missing.", "在 frame.Options 上按 Shift+Tab，看看 Missing 字段。"},
		round: func(t *trial) {
			code, gap := []string{"-99", "999", "-1"}[t.IntN(3)], t.IntN(t.size+1)
			text, want := "age,balance\n", []float64{}
			for i := range t.size + 1 {
				balance := code + fmt.Sprint(t.IntN(10)) // a real value, which only looks like the code
				if i == gap {
					balance = code
				}
				text += fmt.Sprintf("%d,%s\n", 20+t.IntN(50), balance)
				want = append(want, must(strconv.ParseFloat(balance, 64)))
			}
			want[gap] = math.NaN()
			survey, _ := t.call(text, code).(*frame.Frame)
			t.require(survey != nil, phrase{"It should return a table.", "应当返回一张表。"})
			got, _ := survey.Numbers("balance")
			t.require(floats.Same(got, want), phrase{"The balances should be %v, where NaN is a gap.", "balance 一列应当是 %v，其中 NaN 表示缺失。"}, want)
		},
	},
	{
		Name: "13.2", Function: "measurements",
		heading:    "func measurements(survey *frame.Frame, id string) (mat.Matrix, error)",
		parameters: []string{"survey", "id"},
		hint:       phrase{"Use survey.Drop and survey.Impute. Each returns a new table, and an error.", "用 survey.Drop 和 survey.Impute。它们都返回一张新表和一个错误值。"},
		round: func(t *trial) {
			n, d := 2+2*(t.size/2), 1+t.size/2
			id, idAt := []string{"person", "id", "number"}[t.IntN(3)], t.IntN(d)
			survey, want := new(frame.Frame), t.matrix(n, d, 1, 60)
			for j, name := range []string{"age", "income", "hours", "rent"}[:d] {
				if j == idAt {
					survey = must(survey.WithNumbers(id, floats.Span(make([]float64, n), 1, float64(n))))
				}
				column, gap := mat.Col(nil, j, want), t.IntN(n)
				column[gap] = math.NaN()
				want.Set(gap, j, slices.Sorted(slices.Values(column))[n/2]) // NaN sorts first
				survey = must(survey.WithNumbers(name, column))
			}
			t.expect(want, survey, id)
		},
	},
	{
		Name: "13.3", Function: "logarithms",
		heading:    "func logarithms(incomes []float64) []float64",
		parameters: []string{"incomes"},
		hint:       phrase{"Assign math.Log10 of each income to logs[i]. math.Log is the natural logarithm.", "把每个收入的 math.Log10 赋给 logs[i]。注意 math.Log 是自然对数。"},
		round: func(t *trial) {
			incomes, want := make([]float64, t.size), make([]float64, t.size)
			for i := range incomes {
				incomes[i] = math.Round(math.Pow(10, t.between(1, 5.9)))
				want[i] = math.Log10(incomes[i])
			}
			t.expect(want, incomes)
		},
	},
}
