package reading

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return b.String()
}

const (
	clean     = "name,x,y\nAnn,1.5,-2000\nBob,2.25,30\nCy,4,\n"
	cleanDump = "name:Ann|Bob|Cy x=1.5|2.25|4 y=-2000|30|"
)

// sameAsClean holds the clean table as people and programs save it.
var sameAsClean = map[string]string{
	"clean":             clean,
	"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":                strings.ReplaceAll(clean, "\n", "\r"),
	"no last line end":  strings.TrimSpace(clean),
	"tabs":              strings.ReplaceAll(clean, ",", "\t"),
	"bars":              strings.ReplaceAll(clean, ",", "|"),
	"Chinese commas":    strings.ReplaceAll(clean, ",", "，"),
	"spaced commas":     strings.ReplaceAll(clean, ",", " , "),
	"trailing comma":    strings.ReplaceAll(clean, "\n", ",\n"),
	"UTF-8 mark":        "\uFEFF" + clean,
	"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
	"UTF-16 big-endian": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
	"gzip":              gzipped(clean),
	"aligned":           "name    x      y\n Ann  1.5  -2000\n Bob  2.25 \t  30 \n Cy   4       NA\n",
	"quoted":            "\"name\", \"x\",\"y\"\n\"Ann\" ,\"1.5\",\"-2,000\"\n\"Bob\",\"2.25\",\"30\"\n\"Cy\",\"4\",\"\"\n",
	"German":            "name;x;y\nAnn;1,5;-2.000\nBob;2,25;30\nCy;4;\n",
	"French":            "name;x;y\nAnn;1,5;−2\u202f000\nBob;2,25;30\nCy;4;-\n",
	"Swiss":             "name;x;y\nAnn;1.5;-2'000\nBob;2.25;30\nCy;4;\n",
	"accountant":        "name,x,y\nAnn,150%,\"($2,000.00)\"\nBob,225%,$30.00\nCy,400%,#DIV/0!\n",
	"full width":        "name,x,y\nAnn,１．５,-2e3\nBob,+2.25,３０\nCy,4.,N/A\n",
	"sep line":          "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
	"title":             "Survey of 2024\n" + clean,
	"title with comma":  "Survey, 2024\n\n" + clean,
	"comma, no gap":     "Survey, final\n" + clean,
	"padded title":      "Survey,,\n,,\n" + clean,
	"details":           "Exported by,Ann\nRows,3\n\n" + clean,
	"details, no gap":   "Exported by,Ann\nRows,3\n" + clean,
	"comments":          "# made by a script, today, at noon\n# second\n" + clean,
	"NumPy header":      "# " + clean,
	"empty rows":        "\n\nname,x,y\n\nAnn,1.5,-2000\n  \n,,\nBob,2.25,30\nCy,4,\n,,\n\n",
	"units":             "name,x,y\n,cm,kg\nAnn,1.5,-2000\nBob,2.25,30\nCy,4,\n",
	"no units":          "name,x,y\n,-,-\nAnn,1.5,-2000\nBob,2.25,30\nCy,4,\n",
	"questions":         "name,x,y\nYour name?,How tall?,How rich?\nAnn,1.5,-2000\nBob,2.25,30\nCy,4,\n",
	"groups":            "Who,Sizes,\n" + clean,
	"spanning name":     "name,Sizes,\n,x,y\nAnn,1.5,-2000\nBob,2.25,30\nCy,4,\n",
	"totals":            clean + "Total,7.75,-1970\n",
	"totals and source": clean + "合计,7.75,-1970\n平均,2.58,-985\n\nSource: a survey\n",
	"Markdown":          "| name | x | y |\n|---|--:|--:|\n| Ann | 1.5 | -2000 |\n| Bob | 2.25 | 30 |\n| Cy | 4 | |\n",
	"fenced":            "```csv\n" + clean + "```\n",
	"JSON Lines":        `{"name":"Ann","x":1.5,"y":-2e3}` + "\r\n\n" + `{"y":30, "x":2.25, "name":"\u0042ob"}` + "\n" + `{"name":"Cy","x":4,"y":NaN}`,
	"JSON array":        "[\n {\"name\": \"Ann\",\n  \"x\": 1.5, \"y\": -2000},\n" + `{"name":"Bob","x":"2.25","y":30},{"name":"Cy","x":4}]`,
	"short last row":    "name,x,y\nAnn,1.5,-2000\nBob,2.25,30\nCy,4\n",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range sameAsClean {
		t.Run(name, func(t *testing.T) {
			f, err := parse(text, nil)
			wantTable(t, f, err, cleanDump)
		})
	}
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, text string
		options    *Options
		want, note string
	}{
		{"no header", "1,2.5,a\n3,4,b\n", nil, "x0=1|3 x1=2.5|4 x2:a|b", "Line 1 is data"},
		{"no header, sparse start", "1,,,\n3,4,5,6\n2,1,7,3\n", nil, "x0=1|3|2 x1=|4|1 x2=|5|7 x3=|6|3", ""},
		{"no header, missing start", "NA,NA\n3,4\n2,1\n", nil, "x0=|3|2 x1=|4|1", ""},
		{"no header, decimal commas", "1,5;2,5\n3,5;4,5\n", nil, "x0=1.5|3.5 x1=2.5|4.5", ""},
		{"no header, blanks", "1 2\n3 4\n", nil, "x0=1|3 x1=2|4", ""},
		{"one row", "1,2,3\n", nil, "x0=1 x1=2 x2=3", ""},
		{"years", "land,2019,2020\nA,5,7\nB,6,1\n", nil, "land:A|B 2019=5|6 2020=7|1", "taken for the header"},
		{"wavelengths", "id,400,410,420\n1,.5,.2,.3\n2,.1,.7,.2\n", nil, "id=1|2 400=0.5|0.1 410=0.2|0.7 420=0.3|0.2", ""},
		{"dates as names", "land,2024-01-01,2024-02-01\nA,5,7\nB,6,1\n", nil, "land:A|B 2024-01-01=5|6 2024-02-01=7|1", ""},
		{"pandas' defaults", ",0,1\n0,.5,.2\n1,.1,.7\n", nil, "x0:0|1 0=0.5|0.1 1=0.2|0.7", "numbers the rows"},
		{"pandas without index", "0,1\n.5,.2\n.1,.7\n", nil, "0=0.5|0.1 1=0.2|0.7", ""},
		{"pandas, one column", ",a\n0,.5\n1,.1\n", nil, "x0:0|1 a=0.5|0.1", ""},
		{"R's row names", "\"a\" \"b\"\n\"r1\" 1 2\n\"r2\" 3 4\n", nil, "x0:r1|r2 a=1|3 b=2|4", ""},
		{"only text", "a,b\nx,y\nz,w\n", nil, "a:x|z b:y|w", ""},
		{"only a header", "a,b\n", nil, "a= b=", "no rows"},
		{"one column of names", "full name\nAnn Lee\nBob Ray\n", nil, "full name:Ann Lee|Bob Ray", ""},
		{"one column, decimal commas", "x\n1,5\n2\n3,25\n", nil, "x=1.5|2|3.25", ""},
		{"one column, three decimals", "x\n1.125\n2.500\n", nil, "x=1.125|2.5", ""},
		{"one unit", "name,height\n,cm\nA,170\nB,180\n", nil, "name:A|B height=170|180", "Skipped line 2"},
		{"one unit, one column", "身高\n厘米\n170\n180\n", nil, "身高=170|180", "Skipped line 2"},
		{"one unit beside a type", "name,dose\ntext,mg/kg\nA,1\nB,2\n", nil, "name:A|B dose=1|2", "Skipped line 2"},
		{"one rare unit", "name,depth\n,fathoms\nA,1\nB,2\n", nil, "name:A|B depth=1|2", "Skipped line 2"},
		{"a first word is data", "name,mark\nAnn,absent\nBob,1\nCy,3\n", nil, "name:Ann|Bob|Cy mark=absent|1|3", `line 2 holds "absent"`},
		{"joined files", "x,y\n1,2\nx,y\n3,4.5\n5,6\nx,y\n7,8\n", nil, "x=1|3|5|7 y=2|4.5|6|8", "lines 3 and 6: the header again"},
		{"aligned, with spaces in text", "name      body height  kg\nAnn Lee   170          60\nBob       180          80 \nCy \"Q Ray  175\t70\n", nil, "name:Ann Lee|Bob|Cy \"Q Ray body height=170|180|175 kg=60|80|70", ""},
		{"aligned, with a tight fit", "  a    b    c\n1.5  2.5  3.5\n1.5 12.5  3.5\n1.5  2.5  3.5\n", nil, "a=1.5|1.5|1.5 b=2.5|12.5|2.5 c=3.5|3.5|3.5", ""},
		{"pandas' named index", ",a,a,b\n,x,y,z\nid,,,\nr,1,2,3\ns,4,5,7\n", nil, "id:r|s x=1|4 y=2|5 z=3|7", ""},
		{"a class spelled twice", "g,x\nrose,1\nRose,2\n", nil, "g:rose|Rose x=1|2", "different classes"},
		{"# as a name", "#,a\n1,2\n2,5\n", nil, "#=1|2 a=2|5", ""},
		{"# in data", "c,a\n#f00,2\n#0f0,5\n", nil, "c:#f00|#0f0 a=2|5", ""},
		{"repeated names", "年龄,年龄,年龄_2,\n1,2,3,4\n", nil, "年龄=1 年龄_3=2 年龄_2=3 x3=4", ""},
		{"quotes", "a,b\n\"x,\r\n\"\"y\"\"\",1\n\"big\" cat,2\n5\" disk,3\n", nil, "a:x,\n\"y\"|\"big\" cat|5\" disk b=1|2|3", ""},
		{"codes", "zip,id\n01234,110101199003070011\n90210,110101199003070012\n", nil, "zip=01234|90210 id=110101199003070011|110101199003070012", ""},
		{"words that look missing", "a,b,c,n\nNone,NA,NA,None\nNa,EU,x,2\n", nil, "a:None|Na b:NA|EU c:|x n=|2", ""},
		{"a first row of words is data", "n,a,b\nAnn,absent,absent\nBob,1,2\nCy,3,4\n", nil, "n:Ann|Bob|Cy a=absent|1|3 b=absent|2|4", `line 2 holds "absent"`},
		{"a last row with only a name", "n,a,b\nAnn,1,2\nBob,,\n", nil, "n:Ann|Bob a=1| b=2|", ""},
		{"a class called Total", "n,a\nx,1\ny,2\nTotal,9\n", nil, "n:x|y|Total a=1|2|9", "kept as data"},
		{"a rating of Average", "r,year\nAverage,2020\nGood,2021\nAverage,2020\n", nil, "r:Average|Good|Average year=2020|2021|2020", ""},
		{"a mean", "学号,a\n1,80\n2,91\n平均分,85.5\n", nil, "学号=1|2 a=80|91", "Skipped"},
		{"numbered samples", "gene,1,2,3\nA,.5,.2,.1\n", nil, "gene:A 1=0.5 2=0.2 3=0.1", ""},
		{"total in a numeric column", "id,a\n1,1\n2,2\nTotal,3\n", nil, "id=1|2 a=1|2", "Skipped"},
		{"Indian grouping", "a,b\n\"12,34,567\",1\n", nil, "a=1234567 b=1", ""},
		{"dates", "a,b,c,d\n31/1/2024,1/31/2024,2024年1月31日,31 Jan 2024 09:30\n", nil, "a:2024-01-31 b:2024-01-31 c:2024-01-31 d:2024-01-31 09:30:00", ""},
		{"unsure dates", "a,b\n01/02/2024,1\n", nil, "a:01/02/2024 b=1", "Dates option"},
		{"day numbers", "date,b\n45322,45322\n", nil, "date=45322 b=45322", "day numbers"},
		{"a list beside decimals", "a,b\n\"1,2\",1.5\n\"2,3\",1.234\n", nil, "a:1,2|2,3 b=1.5|1.234", "kept as text"},
		{"booleans", "a,b\nTRUE,1\nFalse,2\n", nil, "a:true|false b=1|2", ""},

		{"Dates", "a,b\n01/02/2024,1\n", &Options{Dates: DayFirst}, "a:2024-02-01 b=1", ""},
		{"Dates, of day numbers", "date,b\n45322,45322\n", &Options{Dates: DayFirst}, "date:2024-01-31 b=45322", ""},
		{"Decimal", "a;b\n1.234;5\n", &Options{Decimal: ","}, "a=1234 b=5", ""},
		{"Encoding", must(simplifiedchinese.GBK.NewEncoder().String("身高,组\n1,甲\n")), &Options{Encoding: "GBK"}, "身高=1 组:甲", ""},
		{"HasHeader", "3,1\n2,4\n", &Options{HasHeader: true}, "3=2 1=4", ""},
		{"NoHeader", "a,b\nc,d\n", &Options{NoHeader: true}, "x0:a|c x1:b|d", ""},
		{"KeepFooter", "n,a\nx,1\ny,2\nTotal,3\n", &Options{KeepFooter: true}, "n:x|y|Total a=1|2|3", ""},
		{"Missing", "a,b\n-999.0,refused\n1,2\n3,refused\n", &Options{Missing: []string{"-999", "refused"}}, "a=|1|3 b=|2|", ""},
		{"Separator", "a:b\n1:2\n", &Options{Separator: ":"}, "a=1 b=2", ""},
		{"SkipRows", "\"junk\r\np,q\r\na,b\r\n1,2\r\n", &Options{SkipRows: 2}, "a=1 b=2", ""},
		{"SkipLines", "a,b\nc,d\n1,2\n3,4,5\n6,7\n", &Options{SkipLines: []int{4, 2}}, "a=1|6 b=2|7", ""},
		{"Text", "a,b\n1.50,2\nNA,3\n", &Options{Text: []string{"A"}}, "a:1.50|NA b=2|3", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, err := parse(c.text, c.options)
			wantTable(t, f, err, c.want)
			if err == nil && !strings.Contains(notes(f), c.note) {
				t.Errorf("the notes %q lack %q", notes(f), c.note)
			}
		})
	}
}

func TestReadErrors(t *testing.T) {
	long := "a,b\n" + strings.Repeat("1,x\n", 20000)
	for _, c := range []struct {
		text    string
		options *Options
		want    string
	}{
		{"", nil, "empty"},
		{"a;b\n1.234;5\n", nil, `line 2, column "a": "1.234" could be 1.234 or 1234; set the Decimal option`},
		{"a\tb\n21.020\t5\n709\t6\n", nil, "Decimal option"},
		{"a\tb\n1,234\t5\n", nil, "Decimal option"},
		{"a,b\n\"0,5\",1.234\n", nil, "Decimal option"},
		{"a,b\n1,5,2,5\n3,5,4,5\n", nil, "line 2 has more than the table's 2 fields"},
		{long + "1,x,y\n", nil, "line 20002 has more"},
		{"a,b\n1,\"x\n2,y\n", nil, "line 2 opens a quote"},
		{long + "1,\"x\n2,y\n", nil, "line 20002 opens a quote"},
		{"9,oops,4\n1,2,3\n4,5,6\n", nil, "frame.HasHeader"},
		{"a,b\n1,\xc9\xed\n", nil, "line 2 is not UTF-8 text; name the file's encoding with the Encoding option"},
		{long + "1,\xe9\n", nil, "line 20002 is not UTF-8"},
		{"a,b\n1,\x81\n", &Options{Encoding: "gbk"}, "not gbk text"},
		{"a\x00,\x00b\x00\n\x00", nil, "utf-16le"},
		{gzipped(long)[:60], nil, "damaged or cut short"},
		{"\xD0\xCF\x11\xE0", nil, "save it again as .xlsx"},
		{"PK\x03\x04", nil, "not an xlsx or xls workbook"},
		{"<!DOCTYPE html>\n<html>\n", nil, "web page"},
		{clean, &Options{Encoding: "nope"}, "unknown"},
		{clean, &Options{Text: []string{"z"}}, `names "z"`},
		{clean, &Options{Sheet: "z"}, "not an xlsx"},
		{clean, &Options{Separator: "ab"}, "one character"},
		{clean, &Options{SkipRows: 9}, "empty"},
	} {
		wantError(t, failure(parse(c.text, c.options)), c.want)
	}
	if err := Open("no such file", nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want a not-exist error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, inMemory(clean), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestLimits(t *testing.T) {
	wantError(t, failure(Read(t.Context(), io.NewSectionReader(strings.NewReader(""), 0, maxBytes+1), Options{})), "limit of 2 GB")
	wantError(t, failure(parse(strings.Repeat("a,", maxColumns+1), nil)), "200000 columns")
	// Short rows under a wide header would be padded to billions of cells.
	wantError(t, failure(parse(strings.Repeat("a,", 5000)+"\n"+strings.Repeat("1\n", 1e6), &Options{HasHeader: true, Separator: ","})), "250000000 cells")
	if !testing.Short() {
		wantError(t, failure(parse(strings.Repeat("x", 3*maxRecordBytes), nil)), "limit of 16 MB")
	}
}

// The text spans several batches, so quoted line breaks and CRLF fall on the
// cuts, and its last row makes a column of numbers need its text after all.
func TestLongFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("n,v,remark\r\n")
	var values []float64
	var remarks []string
	for text.Len() < batchBytes+3*pieceBytes {
		values = append(values, random.NormFloat64())
		remarks = append(remarks, "x"+strings.Repeat("a,\nb", random.IntN(40)))
		fmt.Fprintf(&text, "%d,%v,\"%s\"\r\n", len(values), values[len(values)-1], remarks[len(values)-1])
	}
	text.WriteString("oops,0,x\r\n")
	f := must(parse(text.String(), nil))
	if f.Rows != len(values)+1 {
		t.Fatalf("got %d rows, want %d", f.Rows, len(values)+1)
	}
	for i, v := range values {
		if f.Columns[0].Numbers[i] != float64(i+1) || f.Columns[1].Numbers[i] != v || f.Columns[2].At(i) != remarks[i] {
			t.Fatalf("row %d is wrong", i)
		}
	}
	if want := fmt.Sprintf(`line %d holds "oops"`, strings.Count(text.String(), "\n")); !strings.Contains(notes(f), want) {
		t.Errorf("the notes %q lack %q", notes(f), want)
	}
}

// checkShape fails unless whatever was read is a rectangle.
func checkShape(t *testing.T, table *Table, err error) {
	for j := 0; err == nil && j < len(table.Columns); j++ {
		if c := table.Columns[j]; c.Len() != table.Rows || c.IsNumeric() && len(c.Numbers) != table.Rows || len(c.AsText().Text.Strings()) != table.Rows {
			t.Fatalf("column %q does not have %d rows", c.Name, table.Rows)
		}
	}
}

// After the first batch, values that are known take a shorter way.
func TestLaterBatchesAreReadAsTheFirst(t *testing.T) {
	cells := []string{"a", " a", "a ", `" a"`, `"a"`, "a\t", `a"b`, "", "b c", "北京", "\u3000", "fifteen letters", "sixteen  letters", `"x,y"`, "x", "007", "!"}
	var block strings.Builder
	for i := range len(cells) * len(cells) {
		fmt.Fprintf(&block, "%s,%d.5,%s\r\n", cells[i/len(cells)], i, cells[i%len(cells)])
	}
	period := len(cells) * len(cells)
	table, err := parse("left,n,right\r\n"+strings.Repeat(block.String(), 2+batchBytes/block.Len()*5/4), nil)
	if err != nil || table.Rows%period != 0 {
		t.Fatalf("got %v, or a partial block", err)
	}
	for _, c := range table.Columns {
		for row := period; row < table.Rows; row++ {
			if got, want := c.At(row), c.At(row%period); got != want {
				t.Fatalf("row %d of %s is %q, want %q", row, c.Name, got, want)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := parse(text, nil)
		checkShape(t, table, err)
	})
}
