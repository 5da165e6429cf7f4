package main

// courseLoops are the course's by-hand cells, on made-up data with the cool size at ten times their work.
var courseLoops = []loop{
	{name: "floyd", title: "The course's Floyd-Warshall, n = N", hot: 650, cool: 330, body: `
n := N
G := mat.NewDense(n, n, nil)
G.Apply(func(i, j int, _ float64) float64 { return float64((i*7+j*13)%101 + 1) }, G)
for u := range n {
	fromU := G.RawRowView(u)
	for i := range n {
		fromI := G.RawRowView(i)
		toU := fromI[u]
		for j, onward := range fromU {
			if toU+onward < fromI[j] {
				fromI[j] = toU + onward
			}
		}
	}
}
fmt.Println(int(mat.Sum(G)))`, python: `
def main(n):
    G = [[float((i * 7 + j * 13) % 101 + 1) for j in range(n)] for i in range(n)]
    for u in range(n):
        from_u = G[u]
        for i in range(n):
            from_i = G[i]
            to_u = from_i[u]
            for j, onward in enumerate(from_u):
                if to_u + onward < from_i[j]:
                    from_i[j] = to_u + onward
    print(int(sum(map(sum, G))))
main(N)`},

	{name: "perplexity", title: "The course's search for t-SNE's σ, n = N", hot: 1200, cool: 480, declared: `
const n = N
var D = mat.NewDense(n, n, nil)`, earlier: `
D.Apply(func(i, j int, _ float64) float64 { return math.Abs(float64(i-j)) / 10 }, D)`, functions: `
func conditional(i int, sigma float64) []float64 {
	p := make([]float64, n)
	for j, d := range D.RawRowView(i) {
		p[j] = math.Exp(-d * d / (2 * sigma * sigma))
	}
	p[i] = 0
	floats.Scale(1/floats.Sum(p), p)
	return p
}`, body: `
total := 0.0
for i := range n {
	low, high := 2.0, 50.0
	for range 25 {
		if sigma := (low + high) / 2; math.Exp(stat.Entropy(conditional(i, sigma))) < 200 {
			low = sigma
		} else {
			high = sigma
		}
	}
	total += low
}
fmt.Println(int(total))`, python: `
def conditional(row, i, sigma):
    p = [math.exp(-d * d / (2 * sigma * sigma)) for d in row]
    p[i] = 0.0
    p = numpy.array(p)
    return p / p.sum()
def entropy(p):
    p = p[p > 0]
    return -p @ numpy.log(p)
def main(n):
    total = 0.0
    for i in range(n):
        low, high, row = 2.0, 50.0, [abs(i - j) / 10 for j in range(n)]
        for _ in range(25):
            sigma = (low + high) / 2
            if math.exp(entropy(conditional(row, i, sigma))) < 200:
                low = sigma
            else:
                high = sigma
        total += low
    print(int(total))
main(N)`},

	{name: "umap", title: "The course's UMAP descent, n = N", hot: 6000, cool: 1780, declared: `
const n, a, b, epochs = N, 1.577, 0.895, 60
var points = make([]float64, 2*n)`, functions: `
func move(i, j int, pull bool, rate float64) {
	dx, dy := points[2*i]-points[2*j], points[2*i+1]-points[2*j+1]
	s := dx*dx + dy*dy + 0.001
	q := 1 / (1 + a*math.Pow(s, b))
	force := 2 * b / s * q
	if pull {
		force = -2 * a * b * math.Pow(s, b-1) * q
	}
	points[2*i] += rate * max(-4, min(4, force*dx))
	points[2*i+1] += rate * max(-4, min(4, force*dy))
}`, body: `
random, inside := rand.New(rand.NewPCG(1, 1)), 0
for i := range points {
	points[i] = 10 * random.Float64()
}
for epoch := range epochs {
	rate := 1 - float64(epoch)/epochs
	for i := range n {
		for k := range 4 {
			if j := (i + k + 1) % n; random.Float64() < 0.5 {
				move(i, j, true, rate)
				move(j, i, true, rate)
				for range 5 {
					move(i, random.IntN(n), false, rate)
				}
			}
		}
	}
}
for _, x := range points {
	if math.Abs(x) < 1000 {
		inside++
	}
}
fmt.Println(inside)`, python: `
def main(n, a=1.577, b=0.895, epochs=60):
    points = [10 * random.random() for _ in range(2 * n)]
    def move(i, j, pull, rate):
        dx, dy = points[2 * i] - points[2 * j], points[2 * i + 1] - points[2 * j + 1]
        s = dx * dx + dy * dy + 0.001
        q = 1 / (1 + a * s**b)
        force = 2 * b / s * q
        if pull:
            force = -2 * a * b * s ** (b - 1) * q
        points[2 * i] += rate * max(-4, min(4, force * dx))
        points[2 * i + 1] += rate * max(-4, min(4, force * dy))
    for epoch in range(epochs):
        rate = 1 - epoch / epochs
        for i in range(n):
            for k in range(4):
                j = (i + k + 1) % n
                if random.random() < 0.5:
                    move(i, j, True, rate)
                    move(j, i, True, rate)
                    for _ in range(5):
                        move(i, random.randrange(n), False, rate)
    print(sum(abs(x) < 1000 for x in points))
main(N)`},

	{name: "varimax", title: "The course's rotation of N×4 loadings", hot: 40000, cool: 4000, declared: `const p = N`, functions: `
func turn(B *mat.Dense, j, k int, gamma float64) {
	var squares, fourths complex128
	for i := range p {
		z := complex(B.At(i, j), B.At(i, k))
		squares += z * z
		fourths += z * z * z * z
	}
	angle := cmplx.Phase(fourths-complex(gamma/p, 0)*squares*squares) / 4
	for i := range p {
		z := complex(B.At(i, j), B.At(i, k)) * cmplx.Rect(1, -angle)
		B.Set(i, j, real(z))
		B.Set(i, k, imag(z))
	}
}`, body: `
B := mat.NewDense(p, 4, nil)
B.Apply(func(i, j int, _ float64) float64 { return float64((i*i+i*j*5+j)%11) / 11 }, B)
for range 30 {
	for k := range 4 {
		for j := range k {
			turn(B, j, k, 1)
		}
	}
}
fmt.Println(int(mat.Norm(B, 2)))`, python: `
def turn(B, j, k, gamma):
    squares = fourths = 0j
    for row in B:
        z = complex(row[j], row[k])
        squares += z * z
        fourths += z * z * z * z
    angle = cmath.phase(fourths - gamma / len(B) * squares * squares) / 4
    for row in B:
        z = complex(row[j], row[k]) * cmath.rect(1, -angle)
        row[j], row[k] = z.real, z.imag
def main(p):
    B = [[(i * i + i * j * 5 + j) % 11 / 11 for j in range(4)] for i in range(p)]
    for _ in range(30):
        for k in range(4):
            for j in range(k):
                turn(B, j, k, 1)
    print(int(numpy.linalg.norm(B)))
main(N)`},
}
