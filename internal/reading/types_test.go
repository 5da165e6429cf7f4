package reading

import "testing"

func TestValuesAreReadAsWritten(t *testing.T) {
	checkCases(t, []ruleCase{
		{"name,votes_to_date / A,45000", "name:A votes_to_date=45000"},
		{"zone,n / NA,1 / EMEA,2 / APAC,7", "zone:NA|EMEA|APAC n=1|2|7"},
		{"sex,n / NA,1 / MALE,2 / FEMALE,7", "sex:|MALE|FEMALE n=1|2|7"},
		{"a,b,c / 15-Mar-55,4/20/68,4/20/29", "a:1955-03-15 b:1968-04-20 c:2029-04-20"},
		{"s,Pb / a,1.2 / b,<0.1 / c,<0.1 / d,<0.1 / e,3.4", "s:a|b|c|d|e Pb=1.2|<0.1|<0.1|<0.1|3.4"},
		{"a,b / 1,#SPILL! / 2,#CALC! / 4,#NV / 9,#WERT! / 5,3", "a=1|2|4|9|5 b=||||3"},
	})
	wantReading(t, lines(`k,n / " a ",1 /  b ,2`), &Options{Text: []string{"k"}}, "k: a |b n=1|2")
}

func TestDecimalMarks(t *testing.T) {
	checkCases(t, []ruleCase{
		{`id,choices / 1,"1,2" / 2,"2,3" / 3,4`, `ask:line 2, column "choices"…Decimal…Text: []string{"choices"}`},
		{`id,choices / 1,"1,2" / 2,"1,2,3" / 3,4`, "id=1|2|3 choices:1,2|1,2,3|4"},
		{`a,b / "1,2","0,5" / "2,3","7,25"`, "a=1.2|2.3 b=0.5|7.25"},
		{"price\tcomment / $8,570\tfine / $950\t2,3", "price=8570|950 comment:fine|2,3"},
		{"n\tcomment / 8,570\tfine / 950\t0,5", `ask:line 2, column "n"…Decimal`},
		{"n\tx / 8,570\t1.5 / 950\t2", "n=8570|950 x=1.5|2"},
		{"n\tx / 8,570\t0,5 / 950\t2", "n=8.57|950 x=0.5|2"},
	})
	choices := lines(`id,choices / 1,"1,2" / 2,4`)
	wantReading(t, choices, &Options{Decimal: ","}, "id=1|2 choices=1.2|4")
	wantReading(t, choices, &Options{Text: []string{"choices"}}, "id=1|2 choices:1,2|4")
}
