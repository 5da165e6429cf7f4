package reading

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// ruleCase is a file, with " / " between its lines, and what it gives.
type ruleCase struct{ file, want string }

const askHeaderOption = "ask:line 1…frame.HasHeader…frame.NoHeader"

var firstRowCases = map[string][]ruleCase{
	"stand-ins that its columns hold again": {{"s1,<0.1 / s2,<0.1 / s3,4 / s4,5", askHeaderOption}},
	"words above numbers": {
		{"sample,Na / a,1 / b,2", "sample:a|b Na=1|2"},
		{"student,absent,sick / S1,1,2", "student:S1 absent=1 sick=2"},
	},
	"a class that later rows have": {{"1,2,3,oak / 5,4,7,elm / 9,1,2,oak", "x0=1|5|9 x1=2|4|1 x2=3|7|2 x3:oak|elm|oak"}},
	"nothing but missing values":   {{"NA,NA / 3,4 / 2,1", "x0=|3|2 x1=|4|1"}},
	"names for the text alone":     {{",kind,,kind / 1,a,1.5,p", "x0:1 kind:a x2=1.5 kind_2:p"}},
	"a label and no values":        {{"Ann,Lee,NA / Bob,Ray,1 / Cy,Fox,2", askHeaderOption}},
	"dates above numbers":          {{"land,2024-01-01 / A,5", "land:A 2024-01-01=5"}},
	"years above other numbers": {
		{"country,2019,2020,2021 / A,1950,30,12 / B,7,8,9", "country:A|B 2019=1950|7 2020=30|8 2021=12|9"},
		{"land,2019 / A,5 / B,6", "land:A|B 2019=5|6"},
	},
	"more words than numbers":       {{"a,b,7 / 1,2,3", "a=1 b=2 7=3"}},
	"a name, then numbers in order": {{"id,400,410 / 1,5,2", "id=1 400=5 410=2"}, {"y,1,2,3,4,all / 7,5,2,1,1,9", "y=7 1=5 2=2 3=1 4=1 all=9"}},
	"both words and numbers":        {{"9,oops,4 / 1,2,3 / 4,5,6", askHeaderOption}, {"<0.1,2,3 / 1,2,3 / 4,5,6", askHeaderOption}},
	"column numbers":                {{"0,1 / .5,.2 / .1,.7", "0=0.5|0.1 1=0.2|0.7"}},
	"a scale, such as wavelengths": {
		{"sample,450,500,550,570,600,650 / a,.5,.2,.3,.1,.9,.4", "sample:a 450=0.5 500=0.2 550=0.3 570=0.1 600=0.9 650=0.4"},
		{"sample,450,500,550,570 / a,.1,.2,.3,.4", "sample:a 450=0.1 500=0.2 550=0.3 570=0.4"},
	},
	"numbers unlike those below": {{"China,9600,1400 / Fiji,18,1 / Malta,1,2", askHeaderOption}},
	"numbers that could be a scale": {
		{"country,2019,2020,2021 / A,1950,1990,2100 / B,2010,1900,1880", askHeaderOption},
		{"dose,10,20,30 / a,12,40,7 / b,33,5,21", askHeaderOption},
	},
	"a label unlike those below": {{"plot,5,3 / p1,4,6 / p2,7,2 / p3,1,1", askHeaderOption}},
	"numbers like those below":   {{"1,2,3 / 4,5,6", "x0=1|4 x1=2|5 x2=3|6"}, {"Ann,5,3 / Bob,4,6", "x0:Ann|Bob x1=5|4 x2=3|6"}},
}

var textRowCases = map[string][]ruleCase{
	"numbers, as the next row has": {{"5,2 / 7,1 / a,b / c,d / e,f", askHeaderOption}},
	"text that no later row has":   {{"a,b / x,y / a,b / z,w", "a:x|z b:y|w"}},
	"text above other classes": {{"tea,sugar,where" + strings.Repeat(" / green,sugar,shop", 20),
		"tea:green" + strings.Repeat("|green", 19) + " sugar:sugar" + strings.Repeat("|sugar", 19) + " where:shop" + strings.Repeat("|shop", 19)}},
	"classes that later rows have": {
		{"red,round,yes / blue,flat,no / red,flat,yes / blue,round,no", "x0:red|blue|red|blue x1:round|flat|flat|round x2:yes|no|yes|no"},
	},
	"some text that later rows have": {{"Ann,Lee,red / Bob,Ray,red", askHeaderOption}},
}

const askSecondLine = "ask:line 2…SkipRows: 1…frame.HasHeader…SkipLines: []int{2}"

var nextRowCases = map[string][]ruleCase{
	"a line of dashes":             {{"a,b / --,-- / 1,2", "a=1 b=2"}},
	"a class that later rows have": {{"g,x / a,spilt / b,1 / a,2", "g:a|b|a x=spilt|1|2"}},
	"years under names": {
		{",income,clinics / ,2019,2019 / North,5,7 / South,6,1", "x0:North|South income=5|6 clinics=7|1"},
		{"land,GDP,,jobs, / ,2019,2020,2019,2020 / A,1,2,3,4", "land:A GDP 2019=1 GDP 2020=2 jobs 2019=3 jobs 2020=4"},
	},
	"years under names, with a label": {{"land,a,b / year,2019,2019 / A,5,7 / B,6,1", askSecondLine}},
	"numbers under groups":            {{"plot,dose, / ,1,2 / A,5,7 / B,6,1", askSecondLine}},
	"numbers":                         {{"n,a,b / Ann,, / Bob,1,2", "n:Ann|Bob a=|1 b=|2"}},
	"words in place of measurements": {
		{"sample,Pb,Cd / blank,<0.01,<0.005 / s1,1,2 / s2,3,4", "sample:blank|s1|s2 Pb=<0.01|1|3 Cd=<0.005|2|4"},
		{"sample,Pb,Cd / blank,ND,ND / s1,1,2 / s2,3,4", "sample:blank|s1|s2 Pb=ND|1|3 Cd=ND|2|4"},
		{"student,test1,test2 / S1,absent,sick / S2,1,2 / S3,3,4", "student:S1|S2|S3 test1=absent|1|3 test2=sick|2|4"},
	},
	"units, types or questions":   {{"n,h,w / name,cm,kg / Ann,1,2", "n:Ann h=1 w=2"}, {"h,w / (in),(st) / 1,2", "h=1 w=2"}},
	"a label like the next row's": {{"n,a,b / S1,away,ill / S2,1,2 / S3,3,4", "n:S1|S2|S3 a=away|1|3 b=ill|2|4"}},
	"names under groups": {
		{"region,town,,country, / ,income,spending,income,spending / N,1,2,3,4", "region:N town income=1 town spending=2 country income=3 country spending=4"},
	},
	"words among numbers":                      {{"a,b,c,d,e / 1,2,x,y,z / 1,2,3,4,5 / 6,7,8,9,1", "a=1|1|6 b=2|2|7 c=x|3|8 d=y|4|9 e=z|5|1"}},
	"one word throughout, which names nothing": {{"n,a,b / Ann Lee,left,left / Bob,1,2 / Cy,3,4", "n:Ann Lee|Bob|Cy a=left|1|3 b=left|2|4"}},
	"words where numbers should be":            {{"Details,Sizes,Money / who,x,y / Ann,1,2 / Bob,3,4", askSecondLine}},
}

// checkRules reads each rule's cases, and checks that it is that rule which decides the given row.
func checkRules(t *testing.T, cases map[string][]ruleCase, row int, rules func(body) []rule) {
	for _, r := range rules(body{}) {
		t.Run(r.name, func(t *testing.T) {
			// A workbook's types are tested with the workbooks.
			if len(cases[r.name]) == 0 && !strings.HasPrefix(r.name, "text cells") {
				t.Error("the rule has no cases")
			}
			for _, c := range cases[r.name] {
				wantReading(t, lines(c.file), nil, c.want)
				b := describeBody(split([]byte(lines(c.file)), dialect{separator: ","}).records)
				if got := judge(rules(b), b.row(row)).name; got != r.name {
					t.Errorf("%s is decided by %q", c.file, got)
				}
			}
		})
	}
}

func TestHeaderRules(t *testing.T) {
	checkRules(t, firstRowCases, 0, func(body) []rule { return firstRowRules })
	checkRules(t, textRowCases, 0, func(body) []rule { return textRowRules })
	checkRules(t, nextRowCases, 1, func(b body) []rule { return nextRowRules(b.sample != nil && !b.isComplete(b.sample[0].fields)) })
}

func checkCases(t *testing.T, cases ...[]ruleCase) {
	t.Helper()
	for _, c := range slices.Concat(cases...) {
		t.Run(c.file, func(t *testing.T) { wantReading(t, lines(c.file), nil, c.want) })
	}
}

func TestLayouts(t *testing.T) {
	checkCases(t, []ruleCase{
		{`"h","w" / "oak",1.5,2 / "elm",3,4`, "x0:oak|elm h=1.5|3 w=2|4"},
		{`"part" "kg" / "1" "pipe 3\" long" 1.5`, `x0:1 part:pipe 3" long kg=1.5`},
		{`"part","kg" / "pipe 3\" long",1.5 / "rod 2\"",2`, `part:pipe 3" long|rod 2" kg=1.5|2`},
		{`dir,n / "C:\a\",1 / "D:\",2`, `dir:C:\a\|D:\ n=1|2`},
		{"5.5  2\t7 / 4  9\t1", "x0=5.5|4 x1=2|9 x2=7|1"},
		{"a\tb / 1\t2 / 3\t4 / 9   6", "a=1|3|9 b=2|4|6"},
		{"5.5 2 7 / 4 9", "x0=5.5|4 x1=2|9 x2=7|"},
		{"a,b / 1,2 / 3,4 /  / c,d,e,f,g / 1,2,3,4,9 / 5,1,7,2,2 / 6,4,4,1,8 / 3,3,1,9,2", "ask:line 2…SkipRows: 4…frame.HasHeader"},
		{"n,a / Ann,1 / Bob,2 /  / town,b / Ely,3 / Rye,4 / Hay,9", "ask:line 2…SkipRows: 4"},
		{"h w d / 1\t2\t3 / 4\t5\t7", "h=1|4 w=2|5 d=3|7"},
		{"Survey notes,,, / please,do,not,edit / name,job,age,town / Ann,cook,30,Ely / Bob,vet,41,Rye", "ask:line 3…SkipRows: 2…frame.HasHeader with SkipRows: 1"},
		{"Station,North,east bank /  / day,a,b,c / 1,2,3,4", "day=1 a=2 b=3 c=4"},
		{",town,,country, / ,in,out,in,out / N,1,2,3,4", "x0:N town in=1 town out=2 country in=3 country out=4"},
		{"Ann,, / Bob,1,2 / Cy,4,3", askHeaderOption},
	})
	// The options that a question offers give its readings.
	file := lines("Details,Sizes,Money / who,x,y / Ann,1,2 / Bob,3,4")
	wantReading(t, file, &Options{SkipRows: 1}, "who:Ann|Bob x=1|3 y=2|4")
	wantReading(t, file, &Options{HasHeader: true}, "Details:who|Ann|Bob Sizes=x|1|3 Money=y|2|4")
	wantReading(t, file, &Options{SkipLines: []int{2}}, "Details:Ann|Bob Sizes=1|3 Money=2|4")
}

// However odd a file is, each of its lines is a row, the header, or in a note.
func TestNoRowVanishesUnsaid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	cells := []string{"", "", "1", "2", "3", "0.5", "2019", "2020", "a", "b", "Ann", "NA", "-", "<1", "kg", "Total", "Mean", "Max", "N Total", "# c", "Note: d", "2024-01-31"}
	for range 3000 {
		rows, width := make([]string, 1+random.IntN(8)), 2+random.IntN(3)
		for i := range rows {
			for rows[i] = ""; strings.Trim(rows[i], ",") == ""; {
				rows[i] = strings.Join(convert(make([]int, width), func(int) string { return cells[random.IntN(len(cells))] }), ",")
			}
		}
		table, err := parse(strings.Join(rows, "\n"), nil)
		if checkShape(t, table, err); err != nil || len(table.LeftOut) > 0 || table.Rows == 0 {
			continue
		}
		if first := int(table.Lines[0]); first > 1+mostHeadingRows || table.Rows != len(rows)+1-first {
			t.Fatalf("%q gave only the lines %v", rows, table.Lines)
		}
	}
}
