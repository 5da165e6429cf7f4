package reading

import (
	"os"
	"strings"
	"testing"
)

func fixture(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func TestOtherFormatsAreNamed(t *testing.T) {
	for start, want := range map[string]string{
		"$FL2@(#) SPSS DATA FILE":                            "SPSS .sav…export",
		"<stata_dta><header>":                                "Stata .dta…export",
		"\x72\x02\x01\x00\x03\x00":                           "Stata .dta…export",
		"MATLAB 5.0 MAT-file, Platform":                      "MATLAB .mat…export",
		"\x89HDF\r\n\x1a\n":                                  "HDF5 .h5…export",
		"\x93NUMPY\x01\x00":                                  ".npy…datasets.ReadMatrix",
		"%%MatrixMarket matrix array real general\n1 1\n5\n": "Matrix Market…datasets.ReadMatrix",
		gzipped("X\n\x00\x00\x00\x03"):                       ".rds…export",
		zipped("a.npy", ""):                                  ".npz…datasets.ReadMatrix",
		zipped("content.xml", ""):                            ".ods…save it as .xlsx",
		zipped("a.csv", ""):                                  "zip archive…unpack",
	} {
		wantReading(t, start, nil, "ask:"+want)
	}
}

func TestJSONLines(t *testing.T) {
	checkCases(t, []ruleCase{
		{`{"id": 0, "v": [0.1, 0.2, 0.3, 0.4]}`, "id=0 v_0=0.1 v_1=0.2 v_2=0.3 v_3=0.4"},
		{`{"v":null,"p":{"x":true}} / {"v":[1,2],"s":"007"} / {"v":[3],"s":"NA"}`, "v_0=|1|3 v_1=|2| p.x:true|| s:|007|NA"},
		{`{"id":110101199003070011,"x":-Infinity,"s":"NaN"}`, "id=110101199003070011 x=-Inf s:NaN"},
		{"[[1, 2], [3, 4]]", "x0=1|3 x1=2|4"},
		{"[1, 2] / [3, 4]", "x0=1|3 x1=2|4"},
		{"```json / {\"n\":\"Total\",\"x\":1} / // more / {\"n\":\"a\",\"x\":1} / ```", "n:Total|a x=1|1"},
		{`{"a":1} / {"a":2,}`, "ask:line 2…not valid JSON…SkipLines"},
		{`{"a":1} / {"a":`, "ask:line 2…not valid JSON"},
		{`{"a":1} / 5`, "ask:line 2…not an object"},
		{`{"a":1,"a":2}`, `ask:line 1…"a" twice`},
	})
	wantReading(t, `{"a":`+strings.Repeat("[", 200)+strings.Repeat("]", 200)+"}", nil, "ask:100 deep")
	// The records span several windows of the stream.
	long := strings.Repeat(`{"a":1.5,"b":"x}\""}`+"\r\n", 1e5)
	if table := must(parse(long, nil)); table.Rows != 1e5 || table.Lines[table.Rows-1] != 1e5 || len(table.Columns) != 2 {
		t.Errorf("got %d rows and %d columns", table.Rows, len(table.Columns))
	}
}

// testdata/make.py has the values that it gave xlwt and pyarrow.
func TestXLS(t *testing.T) {
	file := fixture("survey.xls")
	wantReading(t, file, nil, "组:甲|甲|b x=0.1|-2|12.34 day:2024-01-31|1955-03-15| ok:true|false|true")
	long := must(parse(file, &Options{Sheet: "long"})).Columns[0].Text.Strings()
	for i, got := range long {
		if want := strings.Repeat([]string{"é", "长"}[i%2], 3000+i); got != want || len(long) != 6 {
			t.Errorf("text %d of %d, which spans records, is wrong", i, len(long))
		}
	}
	wantReading(t, file, &Options{Sheet: "formula"}, "ask:cell A2…never calculated")
	wantReading(t, file[:len(file)/2], nil, "ask:damaged")
}

func TestParquet(t *testing.T) {
	want := "x0:r|s|t n=1||-3 f=0.5|1.5| id=110101199003070011|2| s:NA||007 ok:true||false day:2024-01-31||1955-03-15 " +
		"time:2024-01-31 10:00:00.25||1969-12-31 23:59:59 price=12.34|-0.01| v_0=0.1||3 v_1=0.2|| p.x=1|2| half=0.5|-2|"
	for _, name := range []string{"types.parquet", "types-plain.parquet"} {
		wantReading(t, fixture(name), nil, want)
	}
	wantReading(t, fixture("types.parquet")[:900], nil, "ask:damaged or cut short")
	wantReading(t, "PAR1,x\n1,2\n", nil, "PAR1=1 x=2")
}

// The fuzzer is given the workbook's records, so that it spends no time on their container.
func FuzzXLS(f *testing.F) {
	f.Add(must(workbookStream(inMemory(fixture("survey.xls"))))[:3000])
	f.Add(must(workbookStream(inMemory(fixture("survey.xls")))))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var tabs []tab
		_ = guarded(damagedWorkbook, func() (err error) {
			tabs, err = (&xls{stream: stream}).tabs()
			return err
		})
		if s, err := chooseSheet(t.Context(), tabs, Options{}); err == nil {
			if d, err := s.draft(Options{}); err == nil {
				table, err := d.finish(t.Context(), Options{})
				checkShape(t, table, err)
			}
		}
	})
}

func FuzzParquet(f *testing.F) {
	f.Add(fixture("types-plain.parquet"))
	f.Fuzz(func(t *testing.T, file string) {
		table, err := parse(file, nil)
		checkShape(t, table, err)
	})
}
