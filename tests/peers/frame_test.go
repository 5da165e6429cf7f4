package peers

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/eigenbook/eigenbook/stdlib/frame"
)

// pandas makes a table with ties and gaps, and both sides work on it.
func TestFrameCallsAgreeWithPandas(t *testing.T) {
	dir := t.TempDir()
	want := python(t, nil, fmt.Sprintf(`
import numpy as np, pandas as pd
r, n = np.random.default_rng(3), 3000
df = pd.DataFrame({"shop": r.choice(list("abcdefgh") + [None], n), "day": r.integers(0, 90, n) / 2, "x": r.normal(1e6, 1, n).round(1), "y": r.gamma(2, size=n)})
df.loc[r.random(n) < 0.2, "x"] = np.nan
shops = pd.DataFrame({"shop": list("hcabzc"), "rent": [1.5, 2, 3, 4, 5, 6]})
df.to_csv(%[1]q + "/df.csv", index=False)
shops.to_json(%[1]q + "/shops.jsonl", orient="records", lines=True)
groups = df.groupby(["shop", "day"], dropna=False)[["x", "y"]]
tables = {name: getattr(groups, name)().reset_index() for name in ["mean", "sum", "median", "std", "var", "min", "max", "count"]}
tables.update(join=df.merge(shops, on="shop", how="left"), hot=pd.get_dummies(df[["x", "shop"]], dtype=float), rank=df.rank(numeric_only=True),
              descending=df.rank(numeric_only=True, ascending=False), cross=pd.crosstab(df.shop, df.day), append=pd.concat([df, shops]))
out.update({name: table.select_dtypes("number").fillna(-1).to_numpy(float) for name, table in tables.items()})`, dir))
	df, shops := must(frame.Read(filepath.Join(dir, "df.csv"), nil)), must(frame.Read(filepath.Join(dir, "shops.jsonl"), nil))
	groups := df.GroupBy("shop", "day")
	for name, got := range map[string]*frame.Frame{
		"mean": must(groups.Mean()), "sum": must(groups.Sum()), "median": must(groups.Median()), "std": must(groups.Std()),
		"var": must(groups.Var()), "min": must(groups.Min()), "max": must(groups.Max()), "count": must(groups.Count("x", "y")),
		"join": must(df.Join(shops, "shop")), "hot": must(must(df.Select("x", "shop")).OneHot()), "rank": must(df.Rank()),
		"descending": must(df.RankDescending()), "cross": must(df.CrossTable("shop", "day")), "append": must(df.Append(shops)),
	} {
		agree(t, name, must(must(got.Fill(-1)).Matrix()), want[name], 1e-9)
	}
}

// pandas must find the same table in what is written, even in CSV's exact form,
// and what it writes of that must come back.
func TestFormatsExchangedWithPandas(t *testing.T) {
	df := must(must(new(frame.Frame).WithText("名称", []string{" a ", "b,\"c\"", "Total"})).WithNumbers("x", []float64{0.5, 2, 2.5}))
	for extension, calls := range map[string][2]string{
		".csv":     {"read_csv(path)", ""},
		".xlsx":    {"read_excel(path)", ""},
		".parquet": {"read_parquet(path)", "to_parquet(path, compression='zstd')"},
		".jsonl":   {"read_json(path, lines=True)", "to_json(path, orient='records', lines=True)"},
	} {
		path := filepath.Join(t.TempDir(), "table"+extension)
		must(0, df.Write(path))
		script := fmt.Sprintf("import pandas as pd\npath = %q\ndf = pd.%s\n", path, calls[0]) +
			`assert df.to_dict("list") == {"名称": [" a ", 'b,"c"', "Total"], "x": [0.5, 2, 2.5]}, df`
		if calls[1] != "" {
			script += "\ndf." + calls[1]
		}
		python(t, nil, script)
		back := must(frame.Read(path, nil))
		if got, want := fmt.Sprint(must(back.Text("名称")), must(back.Numbers("x"))), `[ a  b,"c" Total] [0.5 2 2.5]`; got != want {
			t.Errorf("%s: got %s, want %s", extension, got, want)
		}
	}
}
