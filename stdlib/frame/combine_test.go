package frame

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/progress"
)

func expect(t *testing.T, want string) func(*Frame, error) {
	return func(got *Frame, err error) {
		t.Helper()
		wantFrame(t, got, err, want)
	}
}

const sales = "shop,day,x\nc10,1,4\nc2,1,\nc10,2,1\n,2,10\nc10,1,7\n"

func TestGroupBy(t *testing.T) {
	f := must(Parse(sales, nil))
	g := f.GroupBy("Shop")
	expect(t, "shop:c2|c10| x=|4|10")(g.Mean("x"))
	expect(t, "shop:c2|c10| day=1|4|2 x=0|12|10")(g.Sum())
	expect(t, "shop:c2|c10| x=|3|")(g.Std("x"))
	expect(t, "shop:c2|c10| x=|9|")(g.Var("x"))
	expect(t, "shop:c2|c10| x=|1|10")(g.Min("x"))
	expect(t, "shop:c2|c10| x=|7|10")(g.Max("x"))
	expect(t, "shop:c2|c10| count=1|3|1")(g.Count())
	expect(t, "shop:c2|c10| x=0|3|1")(g.Count("x"))
	expect(t, "day=1|1|2|2 shop:c2|c10|c10| x=|5.5|1|10")(f.GroupBy("day", "shop").Median())
	expect(t, "shop: day= x=")(f.Head(0).GroupBy("shop").Mean())
	wantError(t, failure(f.GroupBy("z").Mean()), `no column "z"`)
	wantError(t, failure(f.GroupBy().Count()), "needs the name")
	wantError(t, failure(f.GroupBy("day").Mean("shop")), "not a number")
	wantError(t, failure(new(Groups).Sum()), "GroupBy")
}

func TestJoin(t *testing.T) {
	f := must(Parse(sales, nil))
	var said []string
	ctx := progress.WithListener(t.Context(), func(remark string) { said = append(said, remark) })
	expect(t, "shop:c10|c2|c10||c10 day=1|1|2|2|1 x=4||1|10|7 x_2=8||8||8")(f.JoinContext(ctx, must(Parse("x,shop\n9,\n8,c10\n", nil)), "shop"))
	expect(t, "shop:c10|c10|c2|c2 day=1|1|1|1 x=4|4|| n:a|b|a|b")(f.Head(2).JoinContext(ctx, must(must(Parse("day,n\n1,a\n3,c\n1,b\n", nil)).ToText())))
	if got := strings.Join(said, " "); !strings.Contains(got, "match nothing: 2") || !strings.Contains(got, "2 rows have become 4") {
		t.Errorf("Join said %q", got)
	}
	ids := must(Parse("id,n\n110101199003070012,1\n110101199003070011,2\n", nil))
	expect(t, "id=110101199003070011 n=2 n_2=2")(ids.Tail(1).Join(ids, "id"))
	wantError(t, failure(f.Join(ids)), "share no column")
	wantError(t, failure(f.Join(ids, "shop")), `no column "shop"`, "given to Join")
	same := must(new(Frame).WithNumbers("k", make([]float64, 3e5)))
	wantError(t, failure(same.Join(same)), "of memory", "tell the other frame's rows apart")
}

func TestReshaping(t *testing.T) {
	f := must(Parse(sales, nil))
	expect(t, "shop_c2=0|1|0|0|0 shop_c10=1|0|1|0|1 day=1|1|2|2|1 x=4||1|10|7")(f.OneHot())
	expect(t, "shop:c10|c2 day_1=1|1 x=4|")(f.Head(2).OneHot("day"))
	expect(t, "shop:c10|c2|c10||c10 day=2|2|4.5|4.5|2 x=2||1|4|3")(f.Rank())
	expect(t, "x=3||4|1|2")(must(f.Select("x")).RankDescending())
	expect(t, "shop:c2|c10 1=1|2 2=0|1")(f.CrossTable("shop", "day"))
	expect(t, "shop:c10|c2|7 day=1|1| x=4||007 n:||a")(f.Head(2).Append(must(Parse("X,shop,n\n007,7,a\n", nil))))
	expect(t, dump(f))(new(Frame).Append(f.Head(2), f.Tail(3)))
	expect(t, "shop:c10 day:Monday x=4")(f.Head(1).WithText("day", []string{"Monday"}))
	expect(t, "shop:|c10 day=2|1 x=10|4")(f.Rows(3, 0))
	wantError(t, failure(f.Rows(5)), "no row 5")
	wantError(t, failure(f.WithNumbers("x", nil)), "0 values to a frame of 5 rows")
	if got := f.Tail(3).Tail(2).Head(1).Tables()[0].RowNames; !slices.Equal(got, []string{"3"}) {
		t.Errorf("the tail's rows are numbered %q", got)
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	var said []string
	ctx := progress.WithListener(t.Context(), func(remark string) { said = append(said, remark) })
	f := must(ParseContext(ctx, "Sales\nshop,x\na,1\nb,2\nTotal,3\n", nil))
	must(f.MatrixContext(ctx, "x"))
	must(f.MatrixContext(ctx))
	if len(said) != 2 || !strings.Contains(said[0], `"Sales"`) || !strings.Contains(said[0], "line 5") || !strings.Contains(said[1], `"shop"`) {
		t.Errorf("got %q", said)
	}
}

// Each way of dividing rows must agree with a plain stable sort.
func TestSortAndMedianAgreeWithSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0}
	draws := []func() float64{random.NormFloat64, func() float64 { return float64(random.IntN(9) - 4) }, func() float64 { return odd[random.IntN(len(odd))] }}
	for range 300 {
		n := 1 + random.IntN(200)
		a, b := make([]float64, n), make([]float64, n)
		drawA, drawB := draws[random.IntN(3)], draws[random.IntN(3)]
		for i := range a {
			a[i], b[i] = drawA(), drawB()
		}
		compare := func(i, j int) int { return cmp.Or(cmp.Compare(-a[j], -a[i]), cmp.Compare(-b[j], -b[i])) } // NaN last
		want := column.Span(0, n)
		slices.SortStableFunc(want, compare)
		f := must(must(new(Frame).WithNumbers("a", a)).WithNumbers("b", b))
		expect(t, dump(f.take(want)))(f.Sort())
		if got := must(f.GroupBy("a", "b").Count()).rows; got != len(slices.CompactFunc(want, func(i, j int) bool { return compare(i, j) == 0 })) {
			t.Fatalf("%d groups in %s", got, dump(f))
		}
		if sorted := slices.Sorted(slices.Values(a)); !math.IsNaN(sorted[0]) && median(a) != sorted[(n-1)/2]/2+sorted[n/2]/2 {
			t.Fatalf("the median of %v is not %v", sorted, median(a))
		}
	}
}
