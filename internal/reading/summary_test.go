package reading

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The columns add up to 1234 and 98.7, with means 411.33 and 32.9, and deviations 262.5 and 20.2.
const (
	samples     = "a,150,12.5 / b,409,33.3 / c,675,52.9"
	header      = "n,x,y / "
	samplesDump = "n:a|b|c x=150|409|675 y=12.5|33.3|52.9"
	askSummary  = "ask:line 5…SkipLines: []int{5…KeepFooter"
)

var summaryCases = map[string][]ruleCase{
	"a total in every column": {
		{header + samples + " / Total,1234,98.7", samplesDump},
		{header + "全国,1234,98.7 / " + samples, samplesDump},
		{header + "合 计,1235,98.8 / " + samples, samplesDump},
		{header + samples + " / Total,1234,32.9", samplesDump},
		{header + samples + " / Total,1234,98.7 /  / Source: Statistics Office, 2024", samplesDump},
		{"g,x / N,1 / N,2 / N Total,3 / S,7 / S Total,7 / Grand Total,10", "g:N|N|S x=1|2|7"},
		{"g,year,x / 小计,2020,3 / a,2020,1 / b,2020,2 / 小计,2021,9 / a,2021,4 / b,2021,5", "g:a|b|a|b year=2020|2020|2021|2021 x=1|2|4|5"},
		{"n,x / Max,5 / Total Recall,4 / Up,2 / Total,11", "n:Max|Total Recall|Up x=5|4|2"},
		{"day,x / 31/1/2024,1 / 1/2/2024,2 / Total,3", "day:2024-01-31|2024-02-01 x=1|2"},
	},
	"a mean in every column": {
		{header + samples + " / Average,411,32.9", samplesDump},
		{"g,x / N,1 / N,3 / N Average,2 / S,2 / S,6 / S Average,4 / Grand Average,3", "g:N|N|S|S x=1|3|2|6"},
	},
	"a statistic beside a proved one": {
		{header + samples + " / Mean,411.33,32.9 / SD,262.5,20.2", samplesDump},
		{header + samples + " / Total,1234,98.7 / Max,675,52.9", samplesDump},
	},
	"a sum too exact for chance": {
		{header + samples + " / ,1234,98.7", samplesDump},
		{"n,x,y / Iberia,12345,9876 / a,2000,876 / b,345,4000 / c,10000,5000", "n:a|b|c x=2000|345|10000 y=876|4000|5000"},
	},
	"a sum that may be chance": {
		{header + samples + " / Iberia,1234,98.7", askSummary},
		{"n,x / a,1 / b,2 / Total Recall,3", "ask:line 4"},
		{"n,x / a,1 / b,2 / ,3", "ask:line 4"},
		{"n,x,y,rate / a,150,12.5,3 / b,409,33.3,9 / c,675,52.9,1 / Iberia,1234,98.7,2.5", askSummary},
	},
	"a word in a name": {
		{"title,year,rating / Alien,1979,8.5 / Heat,1995,8.3 / Up,2009,8.3 / Total Recall,1990,8.4 / Mean Girls,2004,7.1",
			"title:Alien|Heat|Up|Total Recall|Mean Girls year=1979|1995|2009|1990|2004 rating=8.5|8.3|8.3|8.4|7.1"},
		{"s,year,temp,comment / s1,2024,36.6, / s2,2024,37,ok / s3,2024,36.8, / s4,2024,36.8,average sleep",
			"s:s1|s2|s3|s4 year=2024|2024|2024|2024 temp=36.6|37|36.8|36.8 comment:|ok||average sleep"},
		{"n,x,y / a,1,10 / b,3,30 / Mean Streets,2,20", "n:a|b|Mean Streets x=1|3|2 y=10|30|20"},
		{"n,x,y / a,1,2 / b,2,3 / c,3,5", "n:a|b|c x=1|2|3 y=2|3|5"},
	},
	"a total in some columns": {{header + samples + " / Total,1234,7", askSummary}, {header + samples + " / 全国,1200,101", askSummary}},
	"a statistic in most columns": {
		{header + samples + " / Max,675,52.9", askSummary},
		{"r,x / Poor,1 / Average,2 / Good,3", "ask:line 3…KeepFooter"},
		{header + samples + " / Mean,411.33,32.9 / SD,9,9", "ask:line 6…SkipLines: []int{5, 6}"},
	},
	"no arithmetic": {
		{"firm,x / BP,5 / Total,4 / Shell,8", "firm:BP|Total|Shell x=5|4|8"},
		{"r,x / Good,3 / Average,4 / Poor,5 / Average,9 / Good,4", "r:Good|Average|Poor|Average|Good x=3|4|5|9|4"},
	},
}

func TestSummaryRules(t *testing.T) {
	for _, rule := range summaryRules {
		if len(summaryCases[rule.name]) == 0 {
			t.Errorf("%q has no cases", rule.name)
		}
		checkCases(t, summaryCases[rule.name])
	}
	checkCases(t, []ruleCase{{header + samples + " / Total,1234,98.7 / Share,0.9,0.1", "ask:line 6…follows the summary…SkipLines: []int{5, 6}"}})
	wantReading(t, lines(header+samples+" / Total,1234,7"), &Options{SkipLines: []int{5}}, samplesDump)
}

var footnoteCases = map[string][]ruleCase{
	"it opens as a note does": {
		{header + samples + " / 注：初步数据,, / 2. revised,,", samplesDump},
		{header + samples + " / Source: Ann, Bob, Cy, Di", samplesDump},
	},
	"it opens with a note's sign":  {{header + samples + " / * Estimated,,", samplesDump}},
	"words below numbers or dates": {{"id,x / 1,5 / 2,7 / Provisional,", "id=1|2 x=5|7"}},
	"prose that is set off":        {{header + samples + " /  / Counted by the office", samplesDump}},
	"a sentence":                   {{header + samples + " / Figures are provisional.,,", samplesDump}},
}

func TestFootnoteRules(t *testing.T) {
	for _, rule := range footnoteRules {
		if len(footnoteCases[rule.name]) == 0 {
			t.Errorf("%q has no cases", rule.name)
		}
		checkCases(t, footnoteCases[rule.name])
	}
	checkCases(t, []ruleCase{
		{"time,a,b / 10:00,1,2 / 10:01,3,4 / 10:02,,", "time:10:00|10:01|10:02 a=1|3| b=2|4|"},
		{"id,a / 1,1 / 2,2 / 3a,", "id=1|2|3a a=1|2|"},
		{"a,b / 1,1 / 2,2 / 4,4 / 3;5", "a=1|2|4|3;5 b=1|2|4|"},
		{"film,a / Up,1 / Heat,3 / Mission: Impossible,", "film:Up|Heat|Mission: Impossible a=1|3|"},
		{"remark,a / It was too long.,1 / I liked it all.,3 / Not for me.,", "remark:It was too long.|I liked it all.|Not for me. a=1|3|"},
		{"n,a,b / Ann,1,2 / # checked, by, me, today / Bob,3,1 / #1 Dad,5,", "n:Ann|Bob|#1 Dad a=1|3|5 b=2|1|"},
		{"n,a / Ann,1 / Bob,3 /  / Cy Young,", "n:Ann|Bob|Cy Young a=1|3|"},
	})
}

// Whatever its rows are called, a table of random numbers keeps them all, and its total goes wherever it is put.
func TestOnlyArithmeticDropsRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	names := []string{"Total Recall", "Mean Girls", "Average Joe", "Sum 41", "Max", "SD", "N", "平均律", "Ann", "Bob", "Cy", "Di"}
	for range 300 {
		var rows []string
		var sums [3]int
		for _, at := range random.Perm(len(names))[:3+random.IntN(9)] {
			row := names[at]
			for j := range sums {
				v := random.IntN(9000)
				row, sums[j] = fmt.Sprint(row, ",", v), sums[j]+v
			}
			rows = append(rows, row)
		}
		file := func(rows []string) string { return "n,a,b,c\n" + strings.Join(rows, "\n") }
		want := dump(must(parse(file(rows), &Options{KeepFooter: true})))
		wantReading(t, file(rows), nil, want)
		wantReading(t, file(slices.Insert(rows, random.IntN(len(rows)+1), fmt.Sprintf("Total,%d,%d,%d", sums[0], sums[1], sums[2]))), nil, want)
	}
}
